import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { phrasemaker, toolOf, verbOf } from '../generated.js';
import { callEchoTimes } from '../load.js';
import { scratchFolder } from '../scratch.js';
import { dropIn } from '../source-folders.js';
import { stdioSource } from '../sources.js';

const SEED = 2027;
const FILES_PER_IMPORT = 200;

/** What an install of the usual size holds, and how large the things are that its users send and get. */
const USUAL = {
  tools: 100,
  resources: 100,
  prompts: 10,
  sources: 10,
  operations: 50,
  notes: 400,
  rareNotes: 2,
  sections: 20,
  keys: 50,
  records: 2000,
  servers: 5,
  smallChars: 200,
  textChars: 8000,
  largeChars: 100_000,
};

const times = (length, make) => Array.from({ length }, (_, index) => make(index));

function catalogOf(size, phrase, prose) {
  const textOf = (index) => (index === 0 ? prose(size.textChars) : phrase(20));
  const about = (index) => ({ description: phrase(6 + (index % 20)), text: textOf(index) });
  const ship = { name: 'ship', description: phrase(12), inputSchema: { type: 'object' } };
  return {
    tools: [
      ship,
      ...times(size.tools, (index) => ({
        ...toolOf(index, phrase),
        name: `${verbOf(index)}_${phrase(1)}_tool${index}x`,
      })),
    ],
    resources: times(size.resources, (index) => ({
      uri: `doc://shelf/page${index}x`,
      name: phrase(3),
      ...about(index),
    })),
    prompts: times(size.prompts, (index) => ({
      name: `prompt${index}x`,
      arguments: [{ name: 'topic' }],
      ...about(index),
    })),
  };
}

function describeApi(size, phrase) {
  const parameters = [
    { name: 'id', in: 'path', required: true, schema: { type: 'string' }, description: phrase(8) },
    { name: 'times', in: 'query', schema: { type: 'integer' } },
  ];
  const pathOf = (index) => [
    `/kind${index}/{id}`,
    { get: { operationId: `kind${index}`, summary: phrase(9), parameters } },
  ];
  return JSON.stringify({ openapi: '3.0.0', paths: Object.fromEntries(times(size.operations, pathOf)) });
}

/** Notes of uneven length and depth, a few of which have a rare word, and one long one. */
function notesOf(size, phrase) {
  const section = (index) =>
    `## Part ${index}\n\n${phrase(30 + ((index * 37) % 60))} part${index}x\n\n- ${phrase(6)}\n- [${phrase(2)}](${phrase(2, '/')})\n\n`;
  const note = (index) => {
    const isRare = index % (size.notes / size.rareNotes) === 0;
    return {
      path: `/team${index % 7}/${`area${index % 11}/`.repeat(index % 3)}note${index}x.${isRare ? 'mdx' : 'md'}`,
      content: `# ${phrase(4)}\n\n${times(1 + (index % 5), section).join('')}${isRare ? 'quokka' : ''}\n`,
    };
  };
  return [
    { path: '/long.md', content: `# Long\n\n${times(size.sections, section).join('')}` },
    ...times(size.notes, note),
  ];
}

function writeFiles(folder, files) {
  for (const { path, content } of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** Seeded data at `scale` times the usual size. The library and the folder source get the same notes. */
export function generateData(scale) {
  const size = Object.fromEntries(Object.entries(USUAL).map(([what, count]) => [what, count * scale]));
  const phrase = phrasemaker(SEED + scale);
  const prose = (chars) =>
    times(Math.ceil(chars / 100), () => phrase(40))
      .join('. ')
      .slice(0, chars);
  const catalog = catalogOf(size, phrase, prose);
  const notes = notesOf(size, phrase);
  const openapi = join(scratchFolder(), 'openapi.json');
  writeFileSync(openapi, describeApi(size, phrase));
  /** Another client's config file, whose servers are never started. */
  const clientConfig = (name) => {
    const server = (index) => [
      `${name}-${index}x`,
      { command: 'true', args: [name, phrase(2, '-')], env: { API_TOKEN: phrase(6, '') } },
    ];
    return JSON.stringify({ mcpServers: Object.fromEntries(times(size.servers, server)) });
  };
  return {
    size,
    catalog,
    notes,
    long: notes[0].content,
    folder: writeFiles(scratchFolder(), notes),
    source: stdioSource(1, catalog),
    texts: { small: prose(size.smallChars), usual: prose(size.textChars), large: prose(size.largeChars) },
    openapi,
    clientConfig,
  };
}

/** Gives a new install, whose source `echo` is `data.source`, the rest of `data`. `remote` is an HTTP source. */
export async function fillInstall(server, { size, notes, folder, openapi, texts, clientConfig }, remote) {
  await server.addSource('files', { type: 'local', local: { path: folder } });
  await server.addSource('remote', { type: 'mcp', mcp: remote.mcp });
  await server.api('sources/remote/permissions', { rules: remote.rules }, 'PUT');
  await server.addSource('api', { type: 'api', api: { baseUrl: remote.baseUrl, openapi } });
  await server.api('sources/echo/guide', { guide: texts.usual }, 'PUT');
  await server.api('imports/client-config', { text: clientConfig('first') });
  await dropIn(server, remote.mcp, size.sources);
  for (let first = 0; first < notes.length; first += FILES_PER_IMPORT)
    await server.api('libraries/library/files', { files: notes.slice(first, first + FILES_PER_IMPORT) });
  for (let index = 0; index < size.keys; index++) await server.newKey(`worker${index}x`);
  await callEchoTimes({ ...server, key: await server.newKey('busy') }, size.records);
}
