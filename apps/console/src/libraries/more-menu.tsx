import { ActionIcon, Menu, Text } from '@mantine/core';
import { deleteFile, isMarkdownName, moveFile } from '@sluice/contracts';
import { Ellipsis, FolderInput, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { useSteps } from '../api/hooks.ts';
import { Exact } from '../text/exact.tsx';
import { Confirm } from '../ui/confirm.tsx';
import { ChangeFailure } from './change-failure.tsx';
import { meantPath, PathField } from './path-field.tsx';
import { folderOf, useLibrary } from './places.ts';

interface MoreMenuProps {
  /** Of a file or a folder. */
  path: string;
  ifVersion?: number;
  /** Whether it can be neither moved nor deleted. */
  isFixed?: boolean;
  /** Further items. */
  children?: ReactNode;
}

export function MoreMenu({ path, ifVersion, isFixed, children }: MoreMenuProps): ReactNode {
  const { library, hrefOf } = useLibrary();
  const [, navigate] = useLocation();
  const [asks, ask] = useState<'move' | 'delete'>();
  const [typed, setTyped] = useState(path);
  const isFile = isMarkdownName(path);
  const noun = isFile ? 'file' : 'folder';
  // Each leaves before the lists are read again, which would show this path as missing.
  const move = useSteps(async (client, to: string) => {
    await client.call(moveFile, { library, path, to });
    navigate(hrefOf('files', to), { replace: true });
  });
  const remove = useSteps(async (client, _none: void) => {
    await client.call(deleteFile, { library, path, ...(isFile ? { ifVersion } : { recursive: true }) });
    navigate(hrefOf('files', folderOf(path)));
  });
  const close = (): void => {
    ask(undefined);
    move.reset();
    remove.reset();
  };
  return (
    <>
      <Menu position="bottom-end" withInitialFocusPlaceholder={false}>
        <Menu.Target>
          <ActionIcon variant="default" size={36} aria-label="More">
            <Ellipsis size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {children}
          {!isFixed && (
            <>
              <Menu.Item leftSection={<FolderInput size={15} />} onClick={() => ask('move')}>
                Move or rename
              </Menu.Item>
              <Menu.Item leftSection={<Trash2 size={15} />} onClick={() => ask('delete')}>
                Delete
              </Menu.Item>
            </>
          )}
        </Menu.Dropdown>
      </Menu>
      <Confirm
        title={`Move this ${noun}`}
        verb="Move it"
        opened={asks === 'move'}
        action={{ isPending: move.isPending, error: null }}
        onConfirm={() => move.mutate(meantPath(typed, isFile))}
        onClose={close}
      >
        <PathField
          label="New path"
          isFile={isFile}
          readOnly={move.isPending}
          value={typed}
          onChange={(text) => {
            setTyped(text);
            move.reset();
          }}
        />
        <ChangeFailure of={move} />
      </Confirm>
      <Confirm
        title={`Delete this ${noun}?`}
        verb="Delete it"
        color="red"
        opened={asks === 'delete'}
        action={{ isPending: remove.isPending, error: null }}
        onConfirm={() => remove.mutate()}
        onClose={close}
      >
        <Text size="sm">
          {!isFile && 'Every file under '}
          <Exact>{path}</Exact> goes to the trash, from where it can be restored.
        </Text>
        <ChangeFailure of={remove} />
      </Confirm>
    </>
  );
}
