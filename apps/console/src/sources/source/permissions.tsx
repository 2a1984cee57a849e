import { Alert } from '@mantine/core';
import { type ListedSource, type PermissionsView, showPermissions } from '@sluice/contracts';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { ReadsChoice } from '../../review/suggested-reads.tsx';
import { Exact } from '../../text/exact.tsx';
import { Loaded } from '../../ui/states.tsx';
import { RuleList } from './rule-list.tsx';
import { RULE_LISTS } from './rule-lists.ts';
import { useFollowing } from './use-following.ts';

const MOST_FINDINGS = 20;

export function Permissions({ source }: { source: ListedSource }): ReactNode {
  const { slug, type } = source;
  return (
    <Loaded query={useFollowing(source, showPermissions, { slug })}>
      {(view) => (
        <>
          <Findings {...view} />
          {view.suggestedReads.length > 0 && (
            <ReadsChoice key={view.suggestedReads.join()} slug={slug} suggested={view.suggestedReads} />
          )}
          {RULE_LISTS.filter(({ key, types }) => types.includes(type) || view.rules[key]).map((list) => (
            <RuleList key={list.key} list={list} view={view} />
          ))}
        </>
      )}
    </Loaded>
  );
}

function Findings({ nearMisses, unmatchedPatterns, unusedKeys }: PermissionsView): ReactNode {
  const lines = [
    ...unmatchedPatterns.map((pattern) => `"${pattern}" matches no tool.`),
    ...unusedKeys.map((key) => `${key} has no effect on this source.`),
    ...nearMisses.map(({ tool, pattern, reason }) => `"${pattern}" does not allow ${tool}: ${reason}.`),
  ];
  const rest = lines.length > MOST_FINDINGS ? [`And ${lines.length - MOST_FINDINGS} more.`] : [];
  return (
    lines.length > 0 && (
      <Alert role="note" color="gray" icon={<CircleAlert />} title="Worth a look">
        <Exact>{[...lines.slice(0, MOST_FINDINGS), ...rest].join('\n')}</Exact>
      </Alert>
    )
  );
}
