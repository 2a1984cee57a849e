import { join } from 'node:path';
import { launchListener } from './processes.js';
import { startSluice } from './sluice.js';

export const ECHO = join(import.meta.dirname, 'echo-source.js');
const MODULES = join(import.meta.dirname, '../node_modules');

export const MANY_TOOLS = 2000;

function stdioSource(toolCount) {
  return { mcp: { transport: 'stdio', command: process.execPath, args: [ECHO, 'stdio', String(toolCount)] } };
}

export async function httpSource(toolCount) {
  const { port, pid, stop } = await launchListener((free) => [ECHO, 'http', String(toolCount), free]);
  const mcp = { transport: 'http', url: `http://127.0.0.1:${port}/mcp` };
  // A remote server's labels do not count, so it takes a rule to make its tool a read.
  return { mcp, rules: { allowedMcpPatterns: ['^echo$'] }, port, pid, stop };
}

/** Verbs, names and expressions, of which some match and none blocks `echo`. */
function fiftyRules() {
  const ten = (pattern) => Array.from({ length: 10 }, (_, index) => pattern(index));
  return {
    allowedMcpPatterns: [
      ...'get list search read find fetch show view count describe'.split(' '),
      ...ten((index) => `^echo_1${index}$`),
      ...ten((index) => `^echo_${index}[0-4]`),
    ],
    blockedTools: [...ten((index) => `echo_9${index}`), ...ten((index) => `(drop|purge)_.*${index}`)],
  };
}

export const SOURCES = {
  stdio: () => stdioSource(1),
  many: () => stdioSource(MANY_TOOLS),
  crowded: () => ({ ...stdioSource(100), agents: 1000, rules: fiftyRules() }),
  http: () => httpSource(1),
  async api() {
    const { mcp: _mcp, rules: _rules, ...source } = await SOURCES.http();
    return { ...source, api: { baseUrl: `http://127.0.0.1:${source.port}/echo` } };
  },
};

async function startPeer(argsFor) {
  const { pid, ...server } = await launchListener(argsFor);
  return { ...server, prefix: '', pids: { main: pid } };
}

/** Peers run in their fastest configuration: stateful, with no log and no store of past events. */
export const TARGETS = {
  sluice: { kind: 'sluice', start: (source, nodeFlags) => startSluice([], source, nodeFlags) },
  split: { kind: 'sluice', start: (source, nodeFlags) => startSluice(['--split'], source, nodeFlags) },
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
