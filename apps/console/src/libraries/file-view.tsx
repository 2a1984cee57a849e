import { Alert, Button, Menu } from '@mantine/core';
import { type FileVersion, restoreFile } from '@sluice/contracts';
import { Code, Download, FileQuestionMark, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { hasCode } from '../api/client.ts';
import { useAction } from '../api/hooks.ts';
import { download } from '../ui/download.ts';
import { Empty, Failure, Loaded } from '../ui/states.tsx';
import { ChangeFailure } from './change-failure.tsx';
import { DraftNote } from './editing/draft-note.tsx';
import { Document } from './markdown/document.tsx';
import { MoreMenu } from './more-menu.tsx';
import { Pane } from './pane.tsx';
import { folderOf, nameOf, useLibrary } from './places.ts';
import { Provenance } from './provenance.tsx';
import { useLatest, useTexts } from './versions.ts';

export function FileView({ path }: { path: string }): ReactNode {
  const latest = useLatest(path);
  const version = latest.data?.items[0];
  const isMissing = hasCode(latest.error, 'path_not_found');
  if (version && !isMissing) return <File path={path} version={version} error={latest.error} />;
  return (
    <Pane title={nameOf(path)} under={folderOf(path)}>
      <DraftNote path={path} />
      {isMissing ? (
        <Empty icon={FileQuestionMark} title="There is no such file">
          It may have been moved. Search for its name.
        </Empty>
      ) : (
        <Loaded query={latest}>{() => null}</Loaded>
      )}
    </Pane>
  );
}

function File({
  path,
  version,
  error,
}: {
  path: string;
  version: FileVersion;
  error: Error | null;
}): ReactNode {
  const { library, hrefOf, mayWrite } = useLibrary();
  const texts = useTexts(path, [version]);
  const restore = useAction(restoreFile);
  const [asSource, showSource] = useState(false);
  const isDeleted = version.change === 'delete';
  const controls = (
    <>
      {mayWrite(path) && !isDeleted && (
        <Button component={Link} href={hrefOf('edit', path)}>
          Edit
        </Button>
      )}
      {mayWrite(path) && isDeleted && (
        <Button
          loading={restore.isPending}
          onClick={() => restore.mutate({ library, path, ifVersion: version.version })}
        >
          Restore
        </Button>
      )}
      <Button component={Link} href={hrefOf('history', path)} variant="default">
        History
      </Button>
      <MoreMenu path={path} ifVersion={version.version} isFixed={isDeleted || !mayWrite(path)}>
        <Menu.Item leftSection={<Code size={15} />} onClick={() => showSource(!asSource)}>
          {asSource ? 'Show it rendered' : 'Show the exact text'}
        </Menu.Item>
        <Menu.Item
          leftSection={<Download size={15} />}
          disabled={!texts.data}
          onClick={() => download(nameOf(path), texts.data!)}
        >
          Download
        </Menu.Item>
      </MoreMenu>
    </>
  );
  return (
    <Pane
      title={nameOf(path)}
      under={folderOf(path)}
      lead={
        <>
          <Provenance of={version} /> · version {version.version}
        </>
      }
      controls={controls}
    >
      <Failure error={error} />
      <ChangeFailure of={restore} />
      <DraftNote path={path} />
      {isDeleted && (
        <Alert color="gray" icon={<Trash2 />}>
          This file is in the trash.
        </Alert>
      )}
      <Loaded query={texts}>{([text]) => <Document path={path} text={text!} asSource={asSource} />}</Loaded>
    </Pane>
  );
}
