import { isMarkdownName, joinPaths, readFile } from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { useSnapshot } from '../../api/hooks.ts';
import { Loaded } from '../../ui/states.tsx';
import { Pane } from '../pane.tsx';
import { folderOf, nameOf, useLibrary } from '../places.ts';
import { DraftForm } from './draft-form.tsx';
import { useDrafts } from './drafts.ts';
import { fieldTextOf } from './field-text.ts';

/** Edits the file at `path`, or a new one in that folder. */
export function Editor({ path }: { path: string }): ReactNode {
  const drafts = useDrafts();
  const isFile = isMarkdownName(path);
  const blank = { base: { version: 0, content: '' }, text: '', path: joinPaths(path, '/') };
  const [start] = useState(drafts.get(path) ?? (isFile ? undefined : blank));
  return (
    <Pane title={isFile ? nameOf(path) : 'New file'} under={isFile ? folderOf(path) : path}>
      {start ? <DraftForm place={path} start={start} /> : <FromLatest path={path} />}
    </Pane>
  );
}

function FromLatest({ path }: { path: string }): ReactNode {
  const file = useSnapshot(readFile, { library: useLibrary().library, path });
  return (
    <Loaded query={file}>
      {({ version, content = '' }) => (
        <DraftForm place={path} start={{ base: { version, content }, text: fieldTextOf(content), path }} />
      )}
    </Loaded>
  );
}
