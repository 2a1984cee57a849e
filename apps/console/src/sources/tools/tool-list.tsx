import { Stack, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { type ListedSource, listSourceTools } from '@sluice/contracts';
import { Search, Wrench } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useList } from '../../api/hooks.ts';
import { Exact } from '../../text/exact.tsx';
import { Listed } from '../../ui/listed.tsx';
import { Row } from '../../ui/rows.tsx';
import { Empty } from '../../ui/states.tsx';
import { ClassBadge, ruleOf } from './tool-class.tsx';

const TYPING_PAUSE_MS = 150;

export function ToolList({ source: { slug, connectionStatus } }: { source: ListedSource }): ReactNode {
  const [typed, setTyped] = useState('');
  const [query] = useDebouncedValue(typed.trim(), TYPING_PAUSE_MS);
  const tools = useList(listSourceTools, { slug, query });
  const empty = query ? (
    <Empty icon={Search} title="No tool matches">
      Try a part of its name or description.
    </Empty>
  ) : (
    <Empty icon={Wrench} title="No tools">
      {connectionStatus === 'connected'
        ? 'It offers none that you may use.'
        : 'They appear here once it connects.'}
    </Empty>
  );
  return (
    <Stack gap="sm">
      {(!!typed || !!query || !!tools.data?.length) && (
        <TextInput
          type="search"
          aria-label="Filter tools"
          placeholder="Filter"
          leftSection={<Search size={16} />}
          maw="18rem"
          maxLength={200}
          value={typed}
          onChange={({ currentTarget }) => setTyped(currentTarget.value)}
        />
      )}
      <Listed list={tools} empty={empty}>
        {(tool) => (
          <Row
            key={tool.name}
            href={`/sources/${slug}/tools/${tool.name}`}
            title={
              <Text span ff="monospace" fz="sm" fw={600}>
                <Exact>{tool.ownName}</Exact>
              </Text>
            }
            detail={
              <>
                <Text span inherit lineClamp={1} c="var(--mantine-color-text)">
                  <Exact>{tool.summary}</Exact>
                </Text>
                <Text span size="xs" display="block">
                  <Exact>{ruleOf(tool)}</Exact>
                </Text>
              </>
            }
            end={<ClassBadge tool={tool} />}
          />
        )}
      </Listed>
    </Stack>
  );
}
