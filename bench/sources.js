import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { launchListener } from './processes.js';
import { scratchFolder } from './scratch.js';

const ECHO = join(import.meta.dirname, 'echo-source.js');
export const MANY_TOOLS = 2000;

/** `catalog` holds further `tools`, and `resources` and `prompts`: see `echo-source.js`. */
function echoArguments(transport, toolCount, port, catalog) {
  const args = [ECHO, transport, String(toolCount), port];
  if (!catalog) return args;
  const file = join(scratchFolder(), 'catalog.json');
  writeFileSync(file, JSON.stringify(catalog));
  return [...args, file];
}

export function stdioSource(toolCount, catalog) {
  const args = echoArguments('stdio', toolCount, '0', catalog);
  return { mcp: { transport: 'stdio', command: process.execPath, args } };
}

export async function httpSource(toolCount) {
  const { port, pid, stop } = await launchListener((free) => echoArguments('http', toolCount, free));
  const mcp = { transport: 'http', url: `http://127.0.0.1:${port}/mcp` };
  // A remote server's labels do not count, so it takes a rule to make its tool a read.
  return {
    mcp,
    rules: { allowedMcpPatterns: ['^echo$'] },
    baseUrl: `http://127.0.0.1:${port}/echo`,
    port,
    pid,
    stop,
  };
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
    return { ...source, api: { baseUrl: source.baseUrl } };
  },
};
