import { TextInput } from '@mantine/core';
import { PathPrefix, type SourceView } from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { faultIn } from '../ui/fault-in.ts';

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
  const [tried, setTried] = useState(false);
  const fault = faultIn(PathPrefix.optional(), path.trim() || undefined);
  return (
    <TextInput
      // The browser then holds back whichever form this is in, and brings the focus here.
      ref={(input) => input?.setCustomValidity(fault ?? '')}
      onInvalid={() => setTried(true)}
      error={tried && fault}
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
