import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type ProcessName, processNameOf, replaceFile } from '@sluice/runtime';

/** How the CLI finds the server that uses the same home. */
interface ServerFile extends ProcessName {
  url: string;
  /** With --split, the process of each service. */
  services?: Record<string, number | undefined>;
}

function pathIn(home: string): string {
  return join(home, 'server.json');
}

/** A crash leaves the file behind. Its pid and port may then be others', which must not get the owner's token. */
export function readServerFile(home: string): ServerFile | undefined {
  if (!existsSync(pathIn(home))) return undefined;
  const server = JSON.parse(readFileSync(pathIn(home), 'utf8')) as ServerFile;
  const { birth } = processNameOf(server.pid);
  return birth && birth === server.birth ? server : undefined;
}

/** Names this process as the server. */
export function writeServerFile(home: string, url: string, services?: ServerFile['services']): void {
  replaceFile(pathIn(home), JSON.stringify({ url, ...processNameOf(process.pid), services }));
}

export function removeServerFile(home: string): void {
  if (readServerFile(home)?.pid === process.pid) rmSync(pathIn(home));
}
