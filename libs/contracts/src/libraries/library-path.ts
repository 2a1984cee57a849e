import * as z from 'zod';

const MAX_PATH_BYTES = 1024;
const MAX_NAME_BYTES = 255;
// Besides control characters and lone surrogates: the marks that make one path look like another.
const UNSEEN = /[\p{Cc}\p{Cs}\u2028\u2029\u200b\u202a-\u202e\u2066-\u2069\ufeff]/u;

/** Only a file's name ends so, which is why a path alone tells a file from a folder. */
export function isMarkdownName(path: string): boolean {
  return /\.(md|markdown|mdx)$/i.test(path);
}

/** One spelling for each path: a slash in front, none at the end, and Unicode's composed form. The root is `/`. */
export function normalPathOf(path: string): string {
  // It is too long in any form, and putting its marks in order would take quadratic time.
  if (path.length > 4 * MAX_PATH_BYTES) return path;
  return `/${path.replace(/^\//, '').replace(/(?<=.)\/$/s, '')}`.normalize('NFC');
}

export function namesIn(path: string): string[] {
  return path === '/' ? [] : path.slice(1).split('/');
}

/** Whether `path` is `prefix` or lies under it, by whole names. Both are in normal form. */
export function isWithin(path: string, prefix: string): boolean {
  return prefix === '/' || path === prefix || path.startsWith(`${prefix}/`);
}

export function joinPaths(folder: string, path: string): string {
  return folder === '/' ? path : folder + path;
}

/** Why no library can hold this path, which is in normal form. */
export function faultOfPath(path: string): string | undefined {
  if (bytesIn(path) > MAX_PATH_BYTES) return `A path has at most ${MAX_PATH_BYTES} bytes`;
  if (UNSEEN.test(path)) return 'A path cannot hold control or invisible characters';
  if (path.includes('\\')) return 'Separate the names in a path with / and not with \\';
  const names = namesIn(path);
  if (names.includes('')) return 'A path cannot hold two slashes in a row';
  if (names.some((name) => name.startsWith('.')))
    return 'No name in a path can start with a dot, nor be . or ..; give the whole path, such as /team/notes.md';
  if (names.some((name) => name !== name.trim())) return 'No name in a path can start or end with a space';
  if (names.some((name) => bytesIn(name) > MAX_NAME_BYTES))
    return `A name in a path has at most ${MAX_NAME_BYTES} bytes`;
  if (names.slice(0, -1).some(isMarkdownName))
    return "A folder's name in a path cannot end as a file's does, in .md";
  return undefined;
}

function bytesIn(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** Of a file or a folder. */
export const LibraryPath = z
  .string()
  .overwrite(normalPathOf)
  .superRefine((path, context) => {
    const message = faultOfPath(path);
    if (message) context.addIssue({ code: 'custom', message, continue: false });
  });

export const FilePath = LibraryPath.refine(
  isMarkdownName,
  "A file's path ends in .md, such as /team/notes.md",
);
export const FolderPath = LibraryPath.refine(
  (path) => !isMarkdownName(path),
  "Give a folder's path, such as /team",
);

/** What lies both under `path` and under one of `prefixes`, as paths of which none is within another. */
export function overlapOf(prefixes: string[], path: string): string[] {
  if (prefixes.some((prefix) => isWithin(path, prefix))) return [path];
  const inside = [...new Set(prefixes)].filter((prefix) => isWithin(prefix, path));
  return inside.filter((one) => !inside.some((other) => other !== one && isWithin(one, other)));
}
