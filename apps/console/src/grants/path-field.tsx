import { TextInput } from '@mantine/core';
import type { SourceView } from '@sluice/contracts';
import type { ReactNode } from 'react';

/** Whether a path prefix could cover any of these sources. No slugs stands for all. */
export function hasPaths(sources: SourceView[], slugs: string[] | undefined): boolean {
  return sources.some(({ slug, type }) => type !== 'mcp' && (slugs?.includes(slug) ?? true));
}

interface PathFieldProps {
  path: string;
  /** Whether the prefix would be on more than one source. */
  isShared: boolean;
  onChange: (path: string) => void;
}

export function PathField({ path, isShared, onChange }: PathFieldProps): ReactNode {
  return (
    <TextInput
      label="Path prefix"
      placeholder="All paths"
      description={
        isShared
          ? 'With a prefix it reaches no MCP source, since those have no paths.'
          : 'Whole segments, such as docs/public.'
      }
      autoCapitalize="none"
      spellCheck={false}
      value={path}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}
