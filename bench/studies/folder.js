import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { legacyClient } from '../clients.js';
import { Connection } from '../connection.js';
import { medianOfEach } from '../figures.js';
import { ripgrep } from '../ripgrep.js';
import { scratchFolder } from '../scratch.js';
import { SOURCES } from '../sources.js';
import { onNewInstalls } from '../turns.js';

const FILES = 50_000;
const MATCHES = 50;
const LINES = 40;
const PAIRS = 5;
const PATTERN = 'needle_[0-9]+';

/** A hundred files of 2 KB to a folder. */
function plantFiles(root) {
  const filler = 'export const value = compute(first, second) + 12345;\n'.repeat(LINES - 1);
  for (let index = 0; index < FILES; index++) {
    const folder = join(root, `folder-${Math.floor(index / 100)}`);
    if (index % 100 === 0) mkdirSync(folder);
    const word = index % (FILES / MATCHES) === 0 ? 'needle' : 'straw';
    writeFileSync(join(folder, `file-${index}.js`), `${filler}// ${word}_${index}\n`);
  }
  writeFileSync(join(root, '.gitignore'), '*.log\n');
}

async function timeLines(expected, run) {
  const started = performance.now();
  const text = await run();
  const elapsed = performance.now() - started;
  if (text.trimEnd().split('\n').length !== expected) throw new Error(`wrong reply: ${text.slice(0, 200)}`);
  return elapsed;
}

/** Alternates ripgrep and the `grep` tool, after one pair that warms both. */
async function compare(server, root) {
  await server.addSource('files', { type: 'local', local: { path: root } });
  const client = await legacyClient({ ...server, prefix: 'files__' });
  const connection = new Connection(server.port);
  const call = async (tool, input) =>
    (await client.call(connection, JSON.stringify(input), tool)).content[0].text;
  const pairs = [];
  try {
    while (pairs.length <= PAIRS) {
      pairs.push({
        ripgrepMs: await timeLines(MATCHES, () => ripgrep(root, PATTERN)),
        grepMs: await timeLines(MATCHES, () => call('grep', { pattern: PATTERN })),
        readMs: await timeLines(LINES, () => call('read', { path: 'folder-0/file-1.js' })),
      });
    }
  } finally {
    connection.close();
  }
  const { ripgrepMs, grepMs, readMs } = medianOfEach(pairs.slice(1));
  return { ripgrepMs, grepMs, overRipgrep: grepMs / ripgrepMs, readMs };
}

/** A search of every file through MCP beside ripgrep's own, and the read of one file. */
export async function measureFolder(targets, { rounds }) {
  const root = scratchFolder();
  plantFiles(root);
  return onNewInstalls(targets, rounds, SOURCES.stdio(), (server) => compare(server, root));
}
