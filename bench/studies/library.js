import { legacyClient } from '../clients.js';
import { withConnection } from '../connection.js';
import { median, timed } from '../figures.js';
import { phrasemaker } from '../generated.js';
import { cpuOf } from '../processes.js';
import { printScenario } from '../report.js';
import { SOURCES } from '../sources.js';
import { onNewInstalls } from '../turns.js';

const FILES_PER_IMPORT = 200;
const FOLDERS = 300;
const CALLS = 200;

const pathOf = (index) => `/folder-${index % FOLDERS}/note-${index}.md`;
const noteOf = (index, phrase) =>
  `# ${phrase(4)}\n\n${phrase(80)}\n\n## Decisions\n\nThe n${index} ${phrase(80)}\n`;

/** Each kind of call: its tool, its arguments for one file, and what must hold of its reply. */
const kindsOfCall = (phrase) => ({
  read: ['read_file', (at) => ({ path: pathOf(at) }), ({ content }, at) => content.includes(`n${at} `)],
  'read a section': [
    'read_file',
    (at) => ({ path: pathOf(at), section: 'decisions' }),
    ({ content }) => content.startsWith('## Decisions'),
  ],
  write: [
    'write_file',
    (at) => ({ path: pathOf(at), content: noteOf(at, phrase) }),
    ({ version }) => version > 1,
  ],
  'append to a section': [
    'write_file',
    (at) => ({ path: pathOf(at), section: 'decisions', mode: 'append', content: phrase(10) }),
    ({ version }) => version > 1,
  ],
  'search for a rare word': [
    'search_files',
    (at) => ({ query: `the n${at}` }),
    ({ items }, at) => items[0].path === pathOf(at),
  ],
  'search for a word in every file': [
    'search_files',
    () => ({ query: 'the' }),
    ({ items }) => items.length === 20,
  ],
  'search for three words': ['search_files', () => ({ query: phrase(3) }), ({ items }) => items.length <= 20],
  'search for a phrase': [
    'search_files',
    () => ({ query: `"${phrase(3)}"` }),
    ({ items }) => items.length <= 20,
  ],
  'search one folder': [
    'search_files',
    (at) => ({ query: 'the', path: `/folder-${at % FOLDERS}` }),
    ({ items }) => items.length > 0,
  ],
  'a page of the tree': ['list_tree', () => ({}), ({ items }) => items.length === 200],
  'a page of folders': ['list_tree', () => ({ depth: 1 }), ({ items }) => items[199].type === 'folder'],
});

export async function asEditor(server, use) {
  const key = await server.newKey('editor', 'editor');
  const client = await legacyClient({ ...server, key, prefix: '' });
  return withConnection(server, (connection) =>
    use(async (tool, input) => {
      const result = await client.call(connection, JSON.stringify(input), tool);
      if (result.isError) throw new Error(result.content[0].text);
      return result.structuredContent;
    }),
  );
}

async function timeCalls(server, size, rows) {
  const phrase = phrasemaker();
  const readyMs = await timed(async () => {
    for (let first = 0; first < size; first += FILES_PER_IMPORT) {
      const numbers = Array.from({ length: FILES_PER_IMPORT }, (_, at) => first + at);
      const files = numbers.map((at) => ({ path: pathOf(at), content: noteOf(at, phrase) }));
      await server.api('libraries/library/files', { files });
    }
  });
  await asEditor(server, async (call) => {
    for (const [label, [tool, inputFor, isRight]] of Object.entries(kindsOfCall(phrase))) {
      const cpuBefore = cpuOf(server);
      const times = [];
      while (times.length < CALLS) {
        const at = (times.length * 7919) % size;
        const started = performance.now();
        const reply = await call(tool, inputFor(at));
        times.push(performance.now() - started);
        if (!isRight(reply, at)) throw new Error(`wrong reply to ${label}`);
      }
      const cpuUs = (cpuOf(server) - cpuBefore) / CALLS;
      rows.push({ label, tool, medianMs: median(times), worstMs: Math.max(...times), cpuUs });
    }
  });
  const slowest = (tool) => Math.max(...rows.filter((row) => row.tool === tool).map((row) => row.medianMs));
  const [readMs, writeMs, searchMs, treeMs] = ['read_file', 'write_file', 'search_files', 'list_tree'].map(
    slowest,
  );
  return { readyMs, readMs, writeMs, searchMs, treeMs };
}

/** Whole calls over MCP on notes of about 1 kB: the time of the import, and the slowest median of each tool. */
export function measureLibrary(targets, _options, size) {
  return onNewInstalls(targets, 1, SOURCES.stdio(), async (server, target) => {
    const rows = [];
    const figures = await timeCalls(server, size, rows);
    printScenario(
      `Each kind of call`,
      rows.map((row) => ({ ...row, target })),
    );
    return figures;
  });
}
