import { join } from 'node:path';
import { hasPostgres, newDatabase } from './postgres.js';
import { launchListener } from './processes.js';
import { startSluice } from './sluice.js';

const MODULES = join(import.meta.dirname, '../node_modules');

async function startPeer(argsFor) {
  const { pid, ...server } = await launchListener(argsFor);
  return { ...server, prefix: '', pids: { main: pid } };
}

/** Peers run in their fastest configuration: stateful, with no log and no store of past events. */
export const TARGETS = {
  sluice: { kind: 'sluice', start: (source, settings) => startSluice([], source, settings) },
  split: { kind: 'sluice', start: (source, settings) => startSluice(['--split'], source, settings) },
  postgres: {
    kind: 'sluice',
    isMissing: !hasPostgres,
    start: async (source, settings) =>
      startSluice(['--split'], source, { ...settings, database: await newDatabase() }),
  },
  supergateway: {
    kind: 'peer',
    start: ({ mcp }) =>
      startPeer((port) => [
        `--import=${join(import.meta.dirname, 'loopback-only.js')}`,
        join(MODULES, 'supergateway/dist/index.js'),
        `--stdio=exec ${[mcp.command, ...mcp.args].map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ')}`,
        ...`--port ${port} --outputTransport streamableHttp --stateful --logLevel none`.split(' '),
      ]),
  },
  'mcp-proxy': {
    kind: 'peer',
    start: ({ mcp }) =>
      startPeer((port) => [
        join(MODULES, 'mcp-proxy/dist/bin/mcp-proxy.mjs'),
        ...`--host 127.0.0.1 --port ${port} --server stream --no-eventStore --`.split(' '),
        mcp.command,
        ...mcp.args,
      ]),
  },
  // The HTTP source with nothing in front of it, which is the most that this load can show.
  direct: { kind: 'direct', start: ({ port, pid }) => ({ port, prefix: '', pids: { main: pid } }) },
};
