import { Anchor, Button, Group, Text } from '@mantine/core';
import { type FileVersion, isMarkdownName, listTree, purgeFile, restoreFile } from '@sluice/contracts';
import { Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { useAction, useList } from '../api/hooks.ts';
import { Exact } from '../text/exact.tsx';
import { Confirm } from '../ui/confirm.tsx';
import { Listed } from '../ui/listed.tsx';
import { Row } from '../ui/rows.tsx';
import { Empty } from '../ui/states.tsx';
import { ChangeFailure } from './change-failure.tsx';
import classes from './libraries.module.css';
import { Pane } from './pane.tsx';
import { useLibrary } from './places.ts';
import { Provenance } from './provenance.tsx';

/** The deleted files under a folder. */
export function Trash({ path }: { path: string }): ReactNode {
  const { library, hrefOf, mayWrite, mayPurge } = useLibrary();
  const files = useList(listTree, { library, path, deleted: true });
  const restore = useAction(restoreFile);
  const purge = useAction(purgeFile);
  const [asked, setAsked] = useState({ path, isOpen: false });
  const ask = (about: string): void => {
    purge.reset();
    setAsked({ path: about, isOpen: true });
  };
  const close = (): void => setAsked({ ...asked, isOpen: false });
  const isOne = isMarkdownName(asked.path);

  const rowOf = (file: FileVersion): ReactNode => (
    <Row
      key={file.path}
      title={
        <Anchor component={Link} href={hrefOf('files', file.path)} inherit>
          <Exact>{file.path}</Exact>
        </Anchor>
      }
      detail={<Provenance of={file} />}
      end={
        <Group gap="xs" className={classes.rowControls}>
          {mayWrite(file.path) && (
            <Button
              size="xs"
              variant="default"
              loading={restore.isPending && restore.variables.path === file.path}
              onClick={() => restore.mutate({ library, path: file.path })}
            >
              Restore
            </Button>
          )}
          {mayPurge(file.path) && (
            <Button size="xs" variant="default" onClick={() => ask(file.path)}>
              Purge
            </Button>
          )}
        </Group>
      }
    />
  );
  const empty = (
    <Empty icon={Trash2} title="The trash is empty">
      A deleted file waits here, with its history, until a person purges it.
    </Empty>
  );
  return (
    <Pane
      title="Trash"
      under={path}
      controls={
        mayPurge(path) &&
        !!files.data?.length && (
          <Button variant="default" onClick={() => ask(path)}>
            Empty the trash
          </Button>
        )
      }
    >
      <ChangeFailure of={restore} />
      <Listed list={files} empty={empty}>
        {(entry) => entry.type === 'file' && rowOf(entry)}
      </Listed>
      <Confirm
        title={isOne ? 'Purge this file?' : 'Empty the trash?'}
        verb={isOne ? 'Purge it' : 'Purge them all'}
        color="red"
        opened={asked.isOpen}
        action={purge}
        onConfirm={() => purge.mutate({ library, path: asked.path }, { onSuccess: close })}
        onClose={close}
      >
        <Text size="sm">
          {isOne ? <Exact>{asked.path}</Exact> : 'Each file here'} is erased with every one of its versions.
          This cannot be undone.
        </Text>
      </Confirm>
    </Pane>
  );
}
