import { Button } from '@mantine/core';
import { isMarkdownName } from '@sluice/contracts';
import { FilePlus, Trash2 } from 'lucide-react';
import { createElement, type ReactNode } from 'react';
import { Link, Redirect } from 'wouter';
import { NoSuchPage } from '../ui/not-found.tsx';
import { Page } from '../ui/page.tsx';
import { Editor } from './editing/editor.tsx';
import { FileView } from './file-view.tsx';
import { FolderView } from './folder-view.tsx';
import { History } from './history.tsx';
import classes from './libraries.module.css';
import { folderOf, useLibrary, usePath } from './places.ts';
import { SearchField, SearchResults } from './search.tsx';
import { Trash } from './trash.tsx';
import { Tree } from './tree.tsx';

const VIEWS = new Map<string, (props: { path: string }) => ReactNode>([
  ['files', ({ path }) => (isMarkdownName(path) ? <FileView path={path} /> : <FolderView path={path} />)],
  ['edit', Editor],
  ['new', Editor],
  ['history', History],
  ['search', SearchResults],
  ['trash', Trash],
]);

export function LibraryPage({
  view,
  hasSiblings,
}: {
  view: string | undefined;
  hasSiblings: boolean;
}): ReactNode {
  const { name, tagline, access, hrefOf, mayWrite } = useLibrary();
  const path = usePath();
  if (view === undefined) return <Redirect to={hrefOf('files')} replace />;
  const View = VIEWS.get(view);
  if (!View) return <NoSuchPage />;
  const here = isMarkdownName(path) ? folderOf(path) : path;
  const home = [here, ...access.map((grant) => grant.path)].find(
    (each) => !isMarkdownName(each) && mayWrite(each),
  );
  return (
    <Page
      title={name}
      lead={tagline}
      back={hasSiblings ? { href: '/libraries', label: 'Libraries' } : undefined}
      aside={
        home !== undefined && (
          <Button
            component={Link}
            href={hrefOf('new', home)}
            variant="default"
            leftSection={<FilePlus size={16} />}
          >
            New file
          </Button>
        )
      }
    >
      <div className={classes.library}>
        <div className={classes.side}>
          <SearchField />
          <Tree current={view === 'search' || view === 'trash' ? '' : path} />
          <Link
            href={hrefOf('trash')}
            aria-current={view === 'trash' ? 'page' : undefined}
            className={`${classes.node} mantine-focus-auto`}
          >
            <Trash2 size={15} />
            Trash
          </Link>
        </div>
        {createElement(View, { key: view + path, path })}
      </div>
    </Page>
  );
}
