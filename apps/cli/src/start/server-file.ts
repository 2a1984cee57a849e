import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** How the CLI finds the server that uses the same home. */
interface ServerFile {
  url: string;
  pid: number;
  /** With --split, the process of each service. */
  services?: Record<string, number | undefined>;
}

function pathIn(home: string): string {
  return join(home, 'server.json');
}

export function readServerFile(home: string): ServerFile | undefined {
  if (!existsSync(pathIn(home))) return undefined;
  const server = JSON.parse(readFileSync(pathIn(home), 'utf8')) as ServerFile;
  try {
    process.kill(server.pid, 0);
    return server;
  } catch {
    return undefined;
  }
}

export function writeServerFile(home: string, server: ServerFile): void {
  const draft = `${pathIn(home)}.${process.pid}`;
  writeFileSync(draft, JSON.stringify(server), { mode: 0o600 });
  renameSync(draft, pathIn(home));
}

export function removeServerFile(home: string): void {
  if (readServerFile(home)?.pid === process.pid) rmSync(pathIn(home));
}
