import { Loader, Text, UnstyledButton } from '@mantine/core';
import { isWithin, listTree, type TreeEntry } from '@sluice/contracts';
import { ChevronRight, FileText, FolderOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { type List, useList } from '../api/hooks.ts';
import { Exact } from '../text/exact.tsx';
import classes from './libraries.module.css';
import { nameOf, useLibrary } from './places.ts';

/** What lies directly in a folder. */
export function useFolder(path: string): List<TreeEntry> {
  return useList(listTree, { library: useLibrary().library, path, depth: 1 });
}

/** A folder is read only once it is opened, so a library's size does not matter. */
export function Tree({ current }: { current: string }): ReactNode {
  return (
    <div role="group" aria-label="Files" className={classes.tree}>
      <NodeLink path="/" current={current}>
        <FolderOpen size={15} />
        All files
      </NodeLink>
      <Branch path="/" current={current} />
    </div>
  );
}

interface NodeProps {
  path: string;
  /** The path that the page shows. */
  current: string;
}

function Branch({ path, current }: NodeProps): ReactNode {
  const entries = useFolder(path);
  if (entries.isPending) return <Loader size="xs" color="gray" m={6} role="status" aria-label="Loading" />;
  return (
    <ul>
      {entries.data?.map((entry) => (
        <li key={entry.path}>
          {entry.type === 'folder' ? (
            <Folder path={entry.path} current={current} />
          ) : (
            <NodeLink path={entry.path} current={current}>
              <FileText size={15} />
              <Exact>{nameOf(entry.path)}</Exact>
            </NodeLink>
          )}
        </li>
      ))}
      {entries.hasNextPage && (
        <li>
          <UnstyledButton className={classes.node} onClick={() => void entries.fetchNextPage()}>
            Show more
          </UnstyledButton>
        </li>
      )}
      {entries.error && (
        <Text component="li" size="xs" c="var(--mantine-color-error)" p={6}>
          This folder cannot be listed just now.
        </Text>
      )}
    </ul>
  );
}

function Folder({ path, current }: NodeProps): ReactNode {
  const [choice, choose] = useState<{ isOpen: boolean; at: string }>();
  // Going to something in a closed folder opens it.
  const isOpen = isWithin(current, path) ? choice?.at !== current || choice.isOpen : !!choice?.isOpen;
  return (
    <>
      <div className={classes.folder}>
        <UnstyledButton
          aria-label={`Files in ${nameOf(path)}`}
          aria-expanded={isOpen}
          onClick={() => choose({ isOpen: !isOpen, at: current })}
        >
          <ChevronRight size={15} />
        </UnstyledButton>
        <NodeLink path={path} current={current}>
          <Exact>{nameOf(path)}</Exact>
        </NodeLink>
      </div>
      {isOpen && <Branch path={path} current={current} />}
    </>
  );
}

function NodeLink({ path, current, children }: NodeProps & { children: ReactNode }): ReactNode {
  const { hrefOf } = useLibrary();
  return (
    <Link
      href={hrefOf('files', path)}
      title={nameOf(path)}
      aria-current={path === current ? 'page' : undefined}
      className={`${classes.node} mantine-focus-auto`}
    >
      {children}
    </Link>
  );
}
