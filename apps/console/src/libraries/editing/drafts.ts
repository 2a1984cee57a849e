import { useMe } from '../../people/session.ts';
import { useWorkspace } from '../../shell/workspace.ts';
import { useLibrary } from '../places.ts';

const STORAGE_KEY = 'sluice.drafts';
const STORE_AFTER_MS = 500;

/** A version of a file. Version 0 is no file. */
export interface Base {
  version: number;
  content: string;
}

export interface Draft {
  /** What it was typed over. */
  base: Base;
  text: string;
  /** Where it will be saved, as it was typed. */
  path: string;
}

/** Unsaved text outlasts a visit to another page, a reload and a sign-in. It stays in this tab. */
const drafts = new Map(JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '[]') as [string, Draft][]);
let storing: number | undefined;

function store(): void {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...drafts]));
  } catch {
    // Too large for the browser. The older copy must not come back in its place.
    sessionStorage.removeItem(STORAGE_KEY);
  }
}

addEventListener('beforeunload', (event) => {
  store();
  if (drafts.size > 0) event.preventDefault();
});

interface Drafts {
  get: (path: string) => Draft | undefined;
  keep: (path: string, draft: Draft | undefined) => void;
}

/** This person's drafts in this library, by the path of the file or, for a new one, of its folder. */
export function useDrafts(): Drafts {
  const scope = [useMe().data?.person, useWorkspace().slug, useLibrary().library];
  const keyOf = (path: string): string => JSON.stringify([...scope, path]);
  return {
    get: (path) => drafts.get(keyOf(path)),
    keep(path, draft) {
      if (draft) drafts.set(keyOf(path), draft);
      else drafts.delete(keyOf(path));
      clearTimeout(storing);
      storing = window.setTimeout(store, STORE_AFTER_MS);
    },
  };
}
