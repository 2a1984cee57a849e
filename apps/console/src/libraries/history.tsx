import { Badge, Button, Stack, Text } from '@mantine/core';
import { fileHistory, type HistoryEntry, restoreFile } from '@sluice/contracts';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { useList, useSteps } from '../api/hooks.ts';
import { Exact } from '../text/exact.tsx';
import { Listed } from '../ui/listed.tsx';
import { Loaded } from '../ui/states.tsx';
import { ChangeFailure } from './change-failure.tsx';
import classes from './libraries.module.css';
import { LineDiff } from './line-diff.tsx';
import { Document } from './markdown/document.tsx';
import { Pane } from './pane.tsx';
import { useLibrary } from './places.ts';
import { Provenance } from './provenance.tsx';
import { Switcher } from './switcher.tsx';
import { useTexts } from './versions.ts';

export function History({ path }: { path: string }): ReactNode {
  const { library } = useLibrary();
  const history = useList(fileHistory, { library, path });
  const versions = history.data ?? [];
  return (
    <Pane title="History" under={path}>
      <Listed list={history} empty={null}>
        {(entry) => (
          <Version
            key={entry.version}
            path={path}
            entry={entry}
            latest={versions[0]!}
            previous={versions[versions.indexOf(entry) + 1]}
            loadPrevious={history.hasNextPage ? () => void history.fetchNextPage() : undefined}
          />
        )}
      </Listed>
    </Pane>
  );
}

interface VersionProps {
  path: string;
  entry: HistoryEntry;
  latest: HistoryEntry;
  /** The version before it among those that the person may read, if that is listed yet. */
  previous: HistoryEntry | undefined;
  /** Given while there are more to list. */
  loadPrevious: (() => void) | undefined;
}

function Version(props: VersionProps): ReactNode {
  const { entry, latest, previous, loadPrevious } = props;
  const [startsOpen] = useState(entry === latest);
  const [isOpen, setOpen] = useState(startsOpen);
  const awaitsPrevious = !previous && !!loadPrevious;
  return (
    <li>
      <details
        open={startsOpen}
        className={classes.version}
        onToggle={({ currentTarget }) => {
          setOpen(currentTarget.open);
          if (awaitsPrevious) loadPrevious();
        }}
      >
        <summary className="mantine-focus-auto">
          <div>
            <Text fw={600} size="sm">
              Version {entry.version}
            </Text>
            <Text size="sm" c="dimmed">
              <Provenance of={entry} />
              {entry.section !== null && (
                <>
                  , in section <Exact>{entry.section}</Exact>
                </>
              )}
              {previous && previous.path !== entry.path && (
                <>
                  , from <Exact>{previous.path}</Exact>
                </>
              )}
            </Text>
          </div>
          {entry === latest && <Badge color="gray">Latest</Badge>}
          <ChevronRight size={16} />
        </summary>
        {isOpen && !awaitsPrevious && <Change {...props} />}
      </details>
    </li>
  );
}

function Change({ path, entry, latest, previous }: VersionProps): ReactNode {
  const { library, hrefOf, mayWrite } = useLibrary();
  const [, navigate] = useLocation();
  const [shows, show] = useState('Changes');
  const texts = useTexts(path, previous ? [entry, previous] : [entry]);
  const restore = useSteps(async (client, version: number) => {
    await client.call(restoreFile, { library, path, version, ifVersion: latest.version });
    navigate(hrefOf('files', path));
  });
  return (
    <Stack gap="xs" px="md" pb="md">
      <Switcher label="Show" choices={['Changes', 'Whole file']} value={shows} onChange={show}>
        {entry !== latest && mayWrite(path) && (
          <Button
            size="xs"
            variant="default"
            loading={restore.isPending}
            onClick={() => restore.mutate(entry.version)}
          >
            Restore this version
          </Button>
        )}
      </Switcher>
      <ChangeFailure of={restore} />
      <Loaded query={texts}>
        {([after, before = '']) =>
          shows === 'Changes' ? (
            <LineDiff before={before} after={after!} />
          ) : (
            <Document path={entry.path} text={after!} />
          )
        }
      </Loaded>
    </Stack>
  );
}
