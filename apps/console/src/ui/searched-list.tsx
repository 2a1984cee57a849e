import { TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { Operation, Page } from '@sluice/contracts';
import { Search, SearchX } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { z } from 'zod';
import { useList } from '../api/hooks.ts';
import { Listed } from './listed.tsx';
import { Empty } from './states.tsx';

const PAUSE_MS = 200;

interface SearchedListProps<Item> {
  /** One that takes a `search`. */
  operation: Operation<z.ZodObject, z.ZodType<Page<Item>>>;
  label: string;
  rewrite?: (typed: string) => string;
  empty: ReactNode;
  children: (item: Item) => ReactNode;
}

/** `Listed`, under a field that searches all of it on the server. */
export function SearchedList<Item>({
  operation,
  label,
  rewrite = String,
  empty,
  children,
}: SearchedListProps<Item>): ReactNode {
  const [typed, setTyped] = useState('');
  const [search] = useDebouncedValue(typed.trim(), PAUSE_MS);
  const list = useList(operation, { search: search || undefined });
  const hasNothingToSearch = !typed && !search && list.data?.length === 0;
  const noMatch = (
    <Empty icon={SearchX} title="Nothing matches">
      Try a shorter part of the name.
    </Empty>
  );
  return (
    <>
      {!hasNothingToSearch && (
        <TextInput
          type="search"
          aria-label={label}
          placeholder={label}
          maxLength={200}
          leftSection={<Search size={16} />}
          value={typed}
          onChange={({ target }) => setTyped(rewrite(target.value))}
        />
      )}
      <Listed list={list} empty={search ? noMatch : empty}>
        {children}
      </Listed>
    </>
  );
}
