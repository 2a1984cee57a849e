import { cp, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ripgrep } from '../ripgrep.js';
import { scratchFolder } from '../scratch.js';
import { hasNames, holds, toolCall } from './row.js';

const LIBRARY = 'libraries/library';

/** Folder sources and libraries, beside the same work on plain files. */
export function fileFeatures({ size, folder, long, texts }) {
  const scratch = scratchFolder();
  const readLong = {
    grows: true,
    direct: () => readFile(join(folder, 'long.md'), 'utf8'),
    isRight: hasNames('part', size.sections),
  };
  const findRare = {
    grows: true,
    direct: () => ripgrep(folder, 'quokka'),
    isRight: hasNames('note', size.rareNotes),
  };
  const read = (input, ...flags) => ({
    mcp: (via) => via.tool('read_file', input),
    rest: (via) => via.get(`${LIBRARY}/file`, input),
    cli: (via) => via.asAgent(['library', 'read', 'library', input.path, ...flags]),
  });
  const write = (inputOf, verb, ...flags) => ({
    mcp: (via, turn) => via.tool('write_file', inputOf(turn)),
    rest: (via, turn) => via.json('PUT', `${LIBRARY}/file`, inputOf(turn)),
    cli: (via, turn) =>
      via.asAgent(
        ['library', verb, 'library', inputOf(turn).path, '--json', ...flags],
        inputOf(turn).content,
      ),
    isRight: (text) => /"version": ?\d+/.test(text),
  });
  const listed = async (path) => (await readdir(path, { recursive: true })).join();
  const copy = (_via, turn) => cp(folder, join(scratch, `${turn}`), { recursive: true });
  return {
    'folder: read': { ...toolCall('files__read', { path: 'long.md' }), ...readLong },
    'folder: glob': {
      ...toolCall('files__glob', { pattern: '*.mdx' }),
      ...findRare,
      direct: () => ripgrep(folder, '--files', '--glob=*.mdx'),
    },
    'folder: grep': { ...toolCall('files__grep', { pattern: 'quokka' }), ...findRare },
    read_guide: {
      grows: true,
      mcp: (via) => via.tool('read_guide', { slug: 'echo' }),
      rest: (via) => via.get('sources/echo/guide'),
      isRight: holds(texts.usual),
    },
    'library: read': { ...read({ path: '/long.md' }), ...readLong },
    'library: read a section': {
      ...read({ path: '/long.md', section: 'part-7' }, '--section=part-7'),
      grows: true,
      isRight: (text) => text.includes('part7x') && hasNames('part', 1)(text),
    },
    'library: search': {
      ...findRare,
      mcp: (via) => via.tool('search_files', { query: 'quokka' }),
      rest: (via) => via.get(`${LIBRARY}/search`, { query: 'quokka' }),
      cli: (via) => via.asAgent(['library', 'search', 'library', 'quokka']),
    },
    'library: the whole tree': {
      grows: true,
      direct: () => listed(folder),
      mcp: (via) => via.all('list_tree'),
      rest: (via) => via.all(`${LIBRARY}/tree`),
      cli: (via) => via.asAgent(['library', 'tree', 'library']),
      isRight: hasNames('note', size.notes),
    },
    'library: export': {
      grows: true,
      direct: copy,
      rest: (via) => via.owner.all(`${LIBRARY}/files`),
      cli: (via, turn) =>
        via
          .run(['library', 'export', 'library', join(scratch, `${turn}`)])
          .then(() => listed(join(scratch, `${turn}`))),
      isRight: hasNames('note', size.notes),
    },
    'library: write': {
      ...write((turn) => ({ path: '/copy.md', content: long + turn }), 'write'),
      grows: true,
      direct: (_via, turn) => writeFile(join(scratch, 'copy.md'), long + turn, { flush: true }),
    },
    'library: append to a section': {
      ...write(
        (turn) => ({ path: '/long.md', section: 'part-7', mode: 'append', content: `Line ${turn}` }),
        'append',
        '--section=part-7',
      ),
      grows: true,
    },
    'library: history': {
      mcp: (via) => via.tool('file_history', { path: '/team1/area1/note1x.md' }),
      rest: (via) => via.get(`${LIBRARY}/history`, { path: '/team1/area1/note1x.md' }),
      cli: (via) => via.asAgent(['library', 'history', 'library', '/team1/area1/note1x.md', '--json']),
      isRight: (text) => /"version": ?1\b/.test(text),
    },
    'library: import': {
      grows: true,
      direct: copy,
      cli: (via, turn) =>
        via.run(['library', 'import', 'library', folder, `--path=/import${turn}`, '--json']),
      isRight: (text) => Number(/"created": ?(\d+)/.exec(text)?.[1]) === size.notes + 1,
    },
  };
}
