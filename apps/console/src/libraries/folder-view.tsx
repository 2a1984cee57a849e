import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { Exact } from '../text/exact.tsx';
import { Listed } from '../ui/listed.tsx';
import { Row } from '../ui/rows.tsx';
import { Empty } from '../ui/states.tsx';
import { DraftNote } from './editing/draft-note.tsx';
import { MoreMenu } from './more-menu.tsx';
import { Pane } from './pane.tsx';
import { folderOf, nameOf, useLibrary } from './places.ts';
import { Provenance } from './provenance.tsx';
import { useFolder } from './tree.tsx';

export function FolderView({ path }: { path: string }): ReactNode {
  const { hrefOf, mayWrite } = useLibrary();
  const entries = useFolder(path);
  const isRoot = path === '/';
  const empty = (
    <Empty icon={FileText} title={isRoot ? 'No files yet' : 'Nothing is in this folder'}>
      What you and your agents write will appear here. Ask an agent to “write today's decisions to my
      library”.
    </Empty>
  );
  return (
    <Pane
      title={isRoot ? 'All files' : nameOf(path)}
      under={isRoot ? undefined : folderOf(path)}
      controls={!isRoot && mayWrite(path) && !!entries.data?.length && <MoreMenu path={path} />}
    >
      <DraftNote path={path} />
      <Listed list={entries} empty={empty}>
        {(entry) => (
          <Row
            key={entry.path}
            href={hrefOf('files', entry.path)}
            title={<Exact>{nameOf(entry.path)}</Exact>}
            detail={entry.type === 'file' ? <Provenance of={entry} /> : 'Folder'}
          />
        )}
      </Listed>
    </Pane>
  );
}
