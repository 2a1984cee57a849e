import type { ReactNode } from 'react';
import { Exact } from '../text/exact.tsx';
import { Fact, Facts } from './rows.tsx';

/** Those of the facts that have a value. */
export function GivenFacts({
  facts,
  layout,
  children,
}: {
  facts: Record<string, string | null | undefined>;
  layout?: 'wide';
  /** Facts that come first. */
  children?: ReactNode;
}): ReactNode {
  return (
    <Facts layout={layout}>
      {children}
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
