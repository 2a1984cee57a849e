import { basename } from 'node:path';
import { type Folder, notRegular } from '../confinement/folder.ts';
import { parsePath } from '../confinement/paths.ts';
import type { ViewRules } from '../confinement/view.ts';
import { compileGlob, escapeGlob } from './glob-pattern.ts';
import { withInheritedIgnores } from './inherited-ignores.ts';
import { ripgrep } from './ripgrep.ts';

const GITIGNORE_ALONE = [
  '--no-require-git',
  '--no-ignore-parent',
  '--no-ignore-global',
  '--no-ignore-dot',
  '--no-ignore-exclude',
];

interface Query {
  path: string;
  glob: string | undefined;
  /** What makes ripgrep print a file's name. */
  options: string[];
  limit: number;
}

/** Sorted paths. ripgrep walked to them by name, so they count only once `Folder` has opened them. */
export interface Candidates {
  paths: string[];
  isCut: boolean;
}

export async function findFiles(folder: Folder, query: Query, signal: AbortSignal): Promise<Candidates> {
  const { view } = folder;
  const glob = query.glob === undefined ? undefined : compileGlob(query.glob);
  const { path: base, stats } = await folder.locate(parsePath(query.path));
  if (!stats.isFile() && !stats.isDirectory()) throw notRegular();
  const starts = stats.isFile() ? [base] : await realStarts(folder, base);
  const fromBase = (path: string): string =>
    path === base ? basename(path) : path.slice(base === '' ? 0 : base.length + 1);

  const paths: string[] = [];
  const take = (record: string): boolean => {
    const path = record.slice('./'.length);
    if ((glob?.matches(fromBase(path)) ?? true) && view.shows(path)) paths.push(path);
    return paths.length <= query.limit;
  };
  const options = [...query.options, ...GITIGNORE_ALONE, ...shortcuts(view.rules, glob?.extension)];
  const run = { paths: starts.map((start) => `./${start}`), cwd: folder.hostPath, separator: '\0', signal };
  await withInheritedIgnores(folder, starts, (more) =>
    ripgrep({ ...run, options: [...options, ...more] }, take),
  );
  return { paths: paths.sort().slice(0, query.limit), isCut: paths.length > query.limit };
}

/** ripgrep follows a link, and waits on a pipe, that it is given as a start. A grant's prefix may be either. */
async function realStarts(folder: Folder, base: string): Promise<string[]> {
  const starts = await Promise.all(
    folder.view.startsUnder(base).map(async (start) => {
      const found = await folder.locate(start).catch(() => {});
      return found?.path === start && (found.stats.isFile() || found.stats.isDirectory()) ? [start] : [];
    }),
  );
  return starts.flat();
}

/** Keeps ripgrep out of what would be dropped anyway. Only excluding globs leave .gitignore in force. */
function shortcuts({ offLimits, dotPaths }: ViewRules, extension: string | undefined): string[] {
  const servesGit = dotPaths.some((path) => basename(path) === '.git');
  return [
    ...(dotPaths.length === 0 ? ['--glob=!.*'] : ['--hidden']),
    ...(servesGit ? [] : ['--glob=!.git']),
    ...offLimits.map((path) => `--glob=!/${escapeGlob(path)}`),
    ...(extension ? [`--type-add=wanted:*.${extension}`, '--type=wanted'] : []),
  ];
}
