import { legacyClient } from '../clients.js';
import { withConnection } from '../connection.js';
import { median, timed } from '../figures.js';
import { megabytesOf } from '../processes.js';
import { dropIn } from '../source-folders.js';
import { httpSource, SOURCES } from '../sources.js';
import { onNewInstalls } from '../turns.js';

export const TOOLS_EACH = 50;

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
    while (commands.length < 5) commands.push(await timed(() => server.cli(['mcp', 'list'])));
    const { readyMs } = server;
    return { connectedMs, readyMs, firstListMs, commandMs: median(commands), idleMb: megabytesOf(server) };
  }).finally(source.stop);
}
