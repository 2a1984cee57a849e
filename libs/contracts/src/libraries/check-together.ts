import type { z } from 'zod';
import { faultOfPath, isMarkdownName, isWithin, joinPaths } from './library-path.ts';

interface Fields {
  path: string;
  to?: string;
  version?: number;
  ifVersion?: number;
  mode?: string;
  append?: boolean;
  files?: { path: string }[];
}

/** Refuses fields that are each valid and make no sense together. */
export function checkTogether(input: Fields, context: z.RefinementCtx): void {
  const message = faultOf(input);
  if (message) context.addIssue({ code: 'custom', message });
}

function faultOf({ path, to, version, ifVersion, mode, append, files }: Fields): string | undefined {
  const isFile = isMarkdownName(path);
  if (!isFile && (version ?? ifVersion) !== undefined)
    return `path: ${path} is a folder's path, and only a file has a version`;
  if (to !== undefined && isFile !== isMarkdownName(to))
    return isFile ? "to: Give the file's whole new path, ending in .md" : 'to: A folder cannot become a file';
  if (to !== undefined && isWithin(to, path)) return `to: ${path} cannot move onto or into itself`;
  if (mode !== undefined && append !== undefined && append !== (mode === 'append'))
    return 'append: It contradicts mode';
  const seen = new Set<string>();
  for (const file of files ?? []) {
    const fault = seen.has(file.path) ? 'It is given twice' : faultOfPath(joinPaths(path, file.path));
    if (fault) return `files: ${file.path}: ${fault}`;
    seen.add(file.path);
  }
  return undefined;
}
