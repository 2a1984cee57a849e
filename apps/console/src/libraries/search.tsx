import { TextInput } from '@mantine/core';
import { searchFiles } from '@sluice/contracts';
import { Search, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useSearch } from 'wouter/use-browser-location';
import { useList } from '../api/hooks.ts';
import { Exact } from '../text/exact.tsx';
import { Form } from '../ui/form.tsx';
import { Listed } from '../ui/listed.tsx';
import { Row } from '../ui/rows.tsx';
import { Empty } from '../ui/states.tsx';
import classes from './libraries.module.css';
import { Pane } from './pane.tsx';
import { useLibrary } from './places.ts';

function useWords(): string {
  return new URLSearchParams(useSearch()).get('q') ?? '';
}

export function SearchField(): ReactNode {
  const { hrefOf } = useLibrary();
  const [, navigate] = useLocation();
  const search = (form: HTMLFormElement): void => {
    const q = (new FormData(form).get('q') as string).trim();
    navigate(q ? `${hrefOf('search')}?${new URLSearchParams({ q })}` : hrefOf('files'));
  };
  return (
    <Form onSubmit={search}>
      <TextInput
        size="sm"
        type="search"
        name="q"
        aria-label="Search"
        placeholder="Search"
        maxLength={1000}
        leftSection={<Search size={15} />}
        defaultValue={useWords()}
      />
    </Form>
  );
}

const NO_HITS = (
  <Empty icon={SearchX} title="No file matches">
    Every word must be in the file's text or its path. Put a phrase in quotes.
  </Empty>
);

export function SearchResults(): ReactNode {
  const words = useWords();
  return (
    <Pane title={`Search: ${words}`} under="/">
      {words ? <Hits query={words} /> : NO_HITS}
    </Pane>
  );
}

function Hits({ query }: { query: string }): ReactNode {
  const { library, hrefOf } = useLibrary();
  const hits = useList(searchFiles, { library, query });
  // Only letters and digits get in, so nothing needs escaping.
  const words = new RegExp(`(${query.match(/[\p{L}\p{M}\p{N}]+/gu)?.join('|') ?? '(?!)'})`, 'iu');
  return (
    <Listed list={hits} empty={NO_HITS}>
      {({ path, snippet }) => (
        <Row
          key={path}
          href={hrefOf('files', path)}
          title={<Exact>{path}</Exact>}
          detail={
            <bdi className={classes.snippet}>
              {snippet.split(words).map((piece, at) => (at % 2 ? <mark key={at}>{piece}</mark> : piece))}
            </bdi>
          }
        />
      )}
    </Listed>
  );
}
