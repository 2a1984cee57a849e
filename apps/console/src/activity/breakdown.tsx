import { Anchor, Paper, UnstyledButton } from '@mantine/core';
import type { NamedFigures } from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { Exact } from '../text/exact.tsx';
import { figure } from '../text/wording.ts';
import { Section } from '../ui/page.tsx';
import classes from './activity.module.css';
import { type Chosen, queryOf } from './filters.ts';
import { duration } from './wording.ts';

const FIRST_ROWS = 8;
const COLUMNS = [
  { field: 'calls', label: 'Calls' },
  { field: 'errors', label: 'Errors' },
  { field: 'medianMs', label: 'Median' },
  { field: 'p95Ms', label: '95%' },
] as const;

interface BreakdownProps {
  by: 'source' | 'agent';
  /** What to call the calls that have none. */
  nameless: string;
  groups: NamedFigures[];
  chosen: Chosen;
}

/** A row for each source or agent, ranked by the chosen column, which the bars show. A name leads to its own charts. */
export function Breakdown({ by, nameless, groups, chosen }: BreakdownProps): ReactNode {
  const [ranking, rankBy] = useState<(typeof COLUMNS)[number]['field']>('calls');
  const [showsAll, showAll] = useState(false);
  const valueOf = (group: NamedFigures): number => group[ranking] ?? 0;
  const ranked = groups.toSorted((a, b) => valueOf(b) - valueOf(a));
  const top = valueOf(ranked[0]!) || 1;
  return (
    <Section title={`By ${by}`}>
      <Paper className={classes.breakdown}>
        <table>
          <thead>
            <tr>
              <th scope="col">Name</th>
              {COLUMNS.map(({ field, label }) => (
                <th key={field} scope="col" aria-sort={field === ranking ? 'descending' : undefined}>
                  <UnstyledButton onClick={() => rankBy(field)}>{label}</UnstyledButton>
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {ranked.slice(0, showsAll ? undefined : FIRST_ROWS).map((group) => (
              <tr key={group.name ?? ''}>
                <th scope="row">
                  {group.name === null ? (
                    nameless
                  ) : (
                    <Anchor
                      component={Link}
                      inherit
                      href={`/activity${queryOf({ ...chosen, [by]: group.name })}`}
                    >
                      <Exact>{group.name}</Exact>
                    </Anchor>
                  )}
                  <i data-of={ranking} style={{ width: `${(100 * valueOf(group)) / top}%` }} />
                </th>
                <td>{figure(group.calls)}</td>
                <td>{figure(group.errors)}</td>
                <td>{duration(group.medianMs)}</td>
                <td>{duration(group.p95Ms)}</td>
              </tr>
            ))}
          </tbody>
        </table>
        {groups.length > FIRST_ROWS && (
          <Anchor component="button" size="sm" my={4} onClick={() => showAll(!showsAll)}>
            {showsAll ? 'Show fewer' : `Show all ${figure(groups.length)}`}
          </Anchor>
        )}
      </Paper>
    </Section>
  );
}
