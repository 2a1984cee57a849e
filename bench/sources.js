import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { legacyClient, withConnection } from './clients.js';
import { median, onNewInstalls, timed } from './measure.js';
import { megabytesOf } from './processes.js';
import { httpSource, SOURCES } from './targets.js';

export const TOOLS_EACH = 50;
const POLL_MS = 100;

export async function dropIn(server, mcp, count) {
  for (let index = 0; index < count; index++) {
    const folder = join(server.home, 'workspaces/default/sources', `dropped-${index}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'config.json'), JSON.stringify({ type: 'mcp', mcp }));
  }
  const connected = async () =>
    (await server.api('sources?limit=1000')).items.filter(
      ({ slug, connectionStatus }) => slug.startsWith('dropped-') && connectionStatus === 'connected',
    ).length;
  while ((await connected()) < count) await sleep(POLL_MS);
}

/** Source folders, all put in at once, until each is connected; then a restart, the first tool list and a command. */
export async function measureSources(targets, { rounds }, count) {
  const source = await httpSource(TOOLS_EACH);
  return onNewInstalls(targets, rounds, SOURCES.stdio(), async (first) => {
    const connectedMs = await timed(() => dropIn(first, source.mcp, count));
    const server = await first.restart();
    const firstListMs = await timed(async () => {
      const client = await legacyClient(server);
      const { tools } = await withConnection(server, (connection) => client.list(connection));
      if (tools.length < count * TOOLS_EACH) throw new Error(`${tools.length} tools were listed`);
    });
    const commands = [];
    while (commands.length < 5) commands.push(await timed(() => server.cli('mcp', 'list')));
    const { readyMs } = server;
    return { connectedMs, readyMs, firstListMs, commandMs: median(commands), idleMb: megabytesOf(server) };
  }).finally(source.stop);
}
