import { type ListedSource, showSource, type ToolLoading, updateSource } from '@sluice/contracts';
import { memo, type ReactNode } from 'react';
import { Link } from 'wouter';
import { useSteps } from '../../api/hooks.ts';
import { useIsAdmin } from '../../shell/workspace.ts';
import { Exact } from '../../text/exact.tsx';
import { counted } from '../../text/wording.ts';
import { kindOf, KINDS } from '../kinds.ts';
import { SourceIcon } from '../source-icon.tsx';
import { SourceSwitch, useSwitching } from '../source-switch.tsx';
import { Status } from '../status.tsx';
import { LOADING_MEANING, LOADINGS, tokens } from '../wording.ts';
import classes from './list.module.css';

/** Each refresh brings new objects, of which few differ. */
export const SourceRow = memo(Row, (before, after) => JSON.stringify(before) === JSON.stringify(after));

function Row({ source }: { source: ListedSource }): ReactNode {
  const { slug, name, enabled, connectionError, toolCount, tokenCost, loading } = source;
  const isAdmin = useIsAdmin();
  const switching = useSwitching(slug);
  const load = useSteps(async (client, when: ToolLoading) => {
    const { config } = await client.call(showSource, { slug });
    return client.call(updateSource, {
      slug,
      base: config,
      config: { ...config, loading: when },
      wait: false,
    });
  });
  const cause = (switching.error ?? load.error)?.message ?? (enabled && connectionError);
  return (
    <li className={classes.row}>
      <SourceIcon source={source} />
      <div className={classes.name}>
        <Link href={`/sources/${slug}`} className="mantine-focus-auto">
          <Exact>{name}</Exact>
        </Link>
        <div>
          {KINDS[kindOf(source)].label}
          {name !== slug && ` · ${slug}`}
        </div>
      </div>
      <div className={classes.facts}>
        <Status source={source} />
        <span className={classes.figure}>{toolCount > 0 && counted(toolCount, 'tool')}</span>
        <span className={classes.figure}>{toolCount > 0 && tokens(tokenCost)}</span>
        {isAdmin ? (
          <select
            aria-label={`Tool loading of ${slug}`}
            title={LOADING_MEANING}
            className="mantine-focus-auto"
            value={load.isPending ? load.variables : loading}
            onChange={({ currentTarget }) => load.mutate(currentTarget.value as ToolLoading)}
          >
            {Object.entries(LOADINGS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        ) : (
          <span className={classes.figure}>{LOADINGS[loading]}</span>
        )}
      </div>
      <div className={classes.switch}>
        {isAdmin && <SourceSwitch source={source} switching={switching} />}
      </div>
      {cause && (
        <div className={classes.cause}>
          <Exact>{cause}</Exact>
        </div>
      )}
    </li>
  );
}
