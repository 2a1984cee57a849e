import { TagsInput } from '@mantine/core';
import { listTools } from '@sluice/contracts';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { clientFor } from '../api/client.ts';
import { useWorkspace } from '../shell/workspace.ts';

interface ToolsFieldProps {
  /** With one, tools go by the source's own names. Otherwise they are `<slug>__<tool>`. */
  source: string | undefined;
  /** None stands for all. */
  tools: string[];
  onChange: (tools: string[]) => void;
}

/** It suggests names, and takes any other that is typed: a source may be down, or gain the tool later. */
export function ToolsField({ source, tools, onChange }: ToolsFieldProps): ReactNode {
  const { slug } = useWorkspace();
  const [isWanted, setWanted] = useState(false);
  const { data: names = [] } = useQuery({
    queryKey: ['tool names', slug, source],
    async queryFn() {
      const { items } = await clientFor(slug).call(listTools, { source, limit: 1000 });
      return [...new Set(items.map(({ name, definition }) => (source ? (definition.name as string) : name)))];
    },
    enabled: isWanted,
  });
  return (
    <TagsInput
      size="md"
      label="Tools"
      placeholder={tools.length === 0 ? 'All tools' : undefined}
      description={
        tools.length === 0 ? 'Pick or type names to allow only those.' : 'Only these tools, and no prompts.'
      }
      autoCapitalize="none"
      spellCheck={false}
      data={names}
      limit={6}
      withScrollArea={false}
      isDuplicate={(name, chosen) => chosen.includes(name)}
      value={tools}
      onChange={onChange}
      onFocus={() => setWanted(true)}
    />
  );
}
