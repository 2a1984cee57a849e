import { isWithin, type LibraryView, namesIn, normalPathOf, type Role } from '@sluice/contracts';
import { createContext, use } from 'react';
import { usePathname } from 'wouter/use-browser-location';

type View = 'files' | 'edit' | 'new' | 'history' | 'search' | 'trash';

export const LibraryContext = createContext<LibraryView | undefined>(undefined);

interface Library extends LibraryView {
  hrefOf: (view: View, path?: string) => string;
  /** For what the page offers. The API decides. */
  mayWrite: (path: string) => boolean;
  mayPurge: (path: string) => boolean;
}

/** The library in the address. */
export function useLibrary(): Library {
  const view = use(LibraryContext)!;
  const roleAt = (path: string): Role =>
    view.access.filter((grant) => isWithin(path, grant.path)).sort((a, b) => b.path.length - a.path.length)[0]
      ?.role ?? 'reader';
  return {
    ...view,
    hrefOf: (name, path = '/') =>
      ['/libraries', view.library, name, ...namesIn(path).map(encodeURIComponent)].join('/'),
    mayWrite: (path) => roleAt(path) !== 'reader',
    mayPurge: (path) => ['editor', 'operator'].includes(roleAt(path)),
  };
}

/** What follows `/w/WORKSPACE/libraries/LIBRARY/VIEW`. The router's own decoding would mistake a % in a name. */
export function usePath(): string {
  return normalPathOf(decoded(usePathname().split('/').slice(6).join('/')));
}

export function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/')) || '/';
}
