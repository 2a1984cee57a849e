import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 100;

export function writeSourceFolder({ home }, slug, config) {
  const folder = join(home, 'workspaces/default/sources', slug);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
}

/** Puts in `count` source folders at once, and waits until each is connected. */
export async function dropIn(server, mcp, count) {
  for (let index = 0; index < count; index++)
    writeSourceFolder(server, `dropped-${index}`, { type: 'mcp', mcp });
  const connected = async () =>
    (await server.api('sources?limit=1000')).items.filter(
      ({ slug, connectionStatus }) => slug.startsWith('dropped-') && connectionStatus === 'connected',
    ).length;
  while ((await connected()) < count) await sleep(POLL_MS);
}
