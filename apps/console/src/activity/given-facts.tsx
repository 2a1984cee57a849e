import type { ReactNode } from 'react';
import { Exact } from '../text/exact.tsx';
import { Fact, Facts } from '../ui/rows.tsx';

/** Those of the facts that have a value. */
export function GivenFacts({
  facts,
  layout,
}: {
  facts: Record<string, string | null | undefined>;
  layout?: 'wide';
}): ReactNode {
  return (
    <Facts layout={layout}>
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <Fact key={name} name={name}>
              <Exact>{value}</Exact>
            </Fact>
          ),
      )}
    </Facts>
  );
}
