import { Button, Chip, Group, Stack, Text, TextInput } from '@mantine/core';
import { type ListedSource, listSources } from '@sluice/contracts';
import { Plug, Plus, Search } from 'lucide-react';
import { type ReactNode, useDeferredValue, useState } from 'react';
import { Link } from 'wouter';
import { useAll } from '../../api/hooks.ts';
import { useIsAdmin } from '../../shell/workspace.ts';
import { counted } from '../../text/wording.ts';
import { Page } from '../../ui/page.tsx';
import { Rows } from '../../ui/rows.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import { ADD_PATH, kindOf, KINDS } from '../kinds.ts';
import { needsAttention } from '../status.tsx';
import { tokens } from '../wording.ts';
import { FirstSteps } from './first-steps.tsx';
import { FolderProblems } from './folder-problems.tsx';
import { SourceRow } from './source-row.tsx';

/** Up to this many are taken in at a glance. */
const MOST_WITHOUT_FILTER = 5;
/** More than fill a screen. The rest are drawn right after, while the page already answers. */
const FIRST_ROWS = 20;

export function ConnectedPage(): ReactNode {
  const isAdmin = useIsAdmin();
  const sources = useAll(listSources, {});
  const add = (
    <Button component={Link} href={ADD_PATH} leftSection={<Plus size={16} />}>
      Add a source
    </Button>
  );
  return (
    <Page title="Connected Tools" lead={summaryOf(sources.data ?? [])} aside={isAdmin && add}>
      <Loaded query={sources}>
        {(all) => (
          <>
            <FirstSteps sources={all} />
            {isAdmin && <FolderProblems sources={all} />}
            {all.length > 0 && <Sources sources={all} />}
            {all.length === 0 && !isAdmin && (
              <Empty icon={Plug} title="No source is open to you yet">
                An admin adds sources and chooses who may use them.
              </Empty>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

function summaryOf(sources: ListedSource[]): string {
  if (sources.length === 0)
    return 'Connect each source once, and every agent reaches it through one address.';
  const tools = sources.reduce((sum, { toolCount }) => sum + toolCount, 0);
  const cost = sources.reduce((sum, each) => sum + (each.loading === 'upfront' ? each.tokenCost : 0), 0);
  return `${counted(sources.length, 'source')} with ${counted(tools, 'tool')}. Those that load up front take about ${tokens(cost)} of an agent's context.`;
}

function Sources({ sources }: { sources: ListedSource[] }): ReactNode {
  const [typed, setTyped] = useState('');
  const [onlyTroubled, setOnlyTroubled] = useState(false);
  const words = useDeferredValue(typed).trim().toLowerCase();
  const most = useDeferredValue(Infinity, FIRST_ROWS);
  const troubled = sources.filter(needsAttention);
  const shown = (onlyTroubled ? troubled : sources).filter((source) =>
    [source.slug, source.name, KINDS[kindOf(source)].label].join('\n').toLowerCase().includes(words),
  );
  return (
    <Stack gap="sm">
      {(sources.length > MOST_WITHOUT_FILTER || typed || onlyTroubled) && (
        <Group justify="space-between" gap="xs">
          <TextInput
            type="search"
            aria-label="Filter sources"
            placeholder="Filter"
            leftSection={<Search size={16} />}
            flex="1 1 9rem"
            maw="18rem"
            value={typed}
            onChange={({ currentTarget }) => setTyped(currentTarget.value)}
          />
          {(troubled.length > 0 || onlyTroubled) && (
            <Chip variant="outline" checked={onlyTroubled} onChange={setOnlyTroubled}>
              {troubled.length} {troubled.length === 1 ? 'needs' : 'need'} attention
            </Chip>
          )}
        </Group>
      )}
      {shown.length > 0 ? (
        <Rows>
          {shown.slice(0, most).map((source) => (
            <SourceRow key={source.slug} source={source} />
          ))}
        </Rows>
      ) : (
        <Text role="status" size="sm" c="dimmed" ta="center" py="xl">
          No source matches.
        </Text>
      )}
    </Stack>
  );
}
