import { TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { Search, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Empty } from './states.tsx';

const PAUSE_MS = 200;

interface NameSearch {
  /** For the list's operation, once the typing pauses. */
  search: string | undefined;
  field: ReactNode;
  /** The list's empty state while there is a search. */
  noMatch: ReactNode;
}

export function useNameSearch(label: string, rewrite: (typed: string) => string = String): NameSearch {
  const [typed, setTyped] = useState('');
  const [text] = useDebouncedValue(typed.trim(), PAUSE_MS);
  return {
    search: text || undefined,
    field: (
      <TextInput
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={200}
        leftSection={<Search size={16} />}
        value={typed}
        onChange={({ target }) => setTyped(rewrite(target.value))}
      />
    ),
    noMatch:
      text === '' ? undefined : (
        <Empty icon={SearchX} title="Nothing matches">
          Try a shorter part of the name.
        </Empty>
      ),
  };
}
