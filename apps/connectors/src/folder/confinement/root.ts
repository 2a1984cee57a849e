import { access, constants, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, relative } from 'node:path';
import { SourceFailure } from '../../failures/source-failure.ts';
import { isWithin } from './paths.ts';

/** The kernel's folders hold Sluice's environment and open files. */
const KERNEL_FOLDERS = ['/proc', '/sys', '/dev'];
const HOME = /^(~|\$HOME|\$\{HOME\})(?=\/|$)/;
const WINDOWS_PATH = /^([a-z]:[\\/]|\\\\|%\w+%|(~|\$HOME)\\)/i;

const CAUSES: Record<string, string> = {
  ENOENT: "does not exist on Sluice's machine",
  ENOTDIR: 'is not a folder',
  EACCES: "may not be read by Sluice's user",
  EPERM: "may not be read by Sluice's user",
};

interface Root {
  /** Where it really is on the host. No agent may see this. */
  hostPath: string;
  /** The paths in it that are never served. */
  offLimits: string[];
}

/** Finds a source's folder as it is now, or rejects with a `SourceFailure`. */
export async function findRoot(configured: string, ownPaths: string[]): Promise<Root> {
  const path = configured.replace(HOME, homedir);
  if (WINDOWS_PATH.test(path))
    throw unusable(configured, "is for Windows, and does not exist on Sluice's machine");
  if (!isAbsolute(path)) throw unusable(configured, 'does not start with /, ~/ or $HOME/');

  const [hostPath, ...own] = await Promise.all([
    realFolder(path),
    ...ownPaths.map((ownPath) => realpath(ownPath).catch(() => ownPath)),
  ]);
  const forbidden = [...own, ...KERNEL_FOLDERS];
  if (forbidden.some((folder) => isWithin(hostPath, folder)))
    throw unusable(path, "holds Sluice's own state or the system's, which is never served");
  const offLimits = forbidden.map((each) => relative(hostPath, each)).filter((each) => !isWithin(each, '..'));
  return { hostPath, offLimits };
}

async function realFolder(path: string): Promise<string> {
  let code = 'ENOTDIR';
  try {
    const real = await realpath(path);
    if ((await stat(real)).isDirectory()) {
      await access(real, constants.R_OK | constants.X_OK);
      return real;
    }
  } catch (error) {
    code = String((error as NodeJS.ErrnoException).code);
  }
  throw unusable(path, CAUSES[code] ?? `cannot be opened (${code})`);
}

function unusable(path: string, cause: string): SourceFailure {
  return new SourceFailure({
    cause: 'folder',
    summary: `The source's path ${cause}.`,
    detail: `${path} ${cause}.`,
    nextStep: "Put that right, or correct local.path in the source's config.json.",
  });
}
