import { readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { scratchFolder } from '../scratch.js';
import { hasNames, holds } from './row.js';

const count = (text, part) => text.split(part).length - 1;
const numberAt = (text, field) => Number(new RegExp(`"${field}": ?(\\d+)`).exec(text)?.[1]);

/** One request of the owner's, and the command that does the same. */
function asked(path, query, words) {
  return { rest: ({ owner }) => owner.get(path, query), cli: (via) => via.run(words) };
}

/** What reads the whole audit log. These go first, while the log has the size that it was given. */
export function logFeatures({ size }) {
  const file = join(scratchFolder(), 'backup');
  return {
    'audit: a page': {
      ...asked('audit', { agent: 'busy', limit: 50 }, ['audit', 'list', '--agent=busy']),
      isRight: (text) => count(text, 'busy') === 50,
    },
    'audit: figures': {
      grows: true,
      rest: ({ owner }) => owner.get('audit/summary', { agent: 'busy' }),
      isRight: (text) => JSON.parse(text).total.calls === size.records,
    },
    'audit: export': {
      grows: true,
      rest: ({ owner }) => owner.all('audit', { agent: 'busy', limit: 1000 }),
      cli: (via) => via.run(['audit', 'export', '--agent=busy']),
      isRight: (text) => count(text, '"busy"') === size.records,
    },
    'audit: verify': {
      ...asked('audit/verification', {}, ['audit', 'verify', '--json']),
      grows: true,
      isRight: (text) => /"intact": ?true/.test(text) && numberAt(text, 'records') > size.records,
    },
    backup: {
      grows: true,
      cli: (via) => via.run(['backup', file, '--force']).then(() => stat(file)),
      // Each record has a hash that no compression shortens.
      isRight: (text) => numberAt(text, 'size') > size.records * 16,
    },
  };
}

/** Sources, rules, keys and secrets. What adds to the install comes last. */
export function adminFeatures({ size, clientConfig }) {
  const scratch = scratchFolder();
  const listsSources = (text) => new Set(text.match(/dropped-\d+/g)).size === size.sources;
  const listOf = (path, word) => ({
    grows: true,
    rest: ({ owner }) => owner.all(path),
    cli: (via) => via.run([word, 'list']),
    isRight: hasNames('worker', size.keys),
  });
  return {
    list_sources: {
      grows: true,
      mcp: (via) => via.all('list_sources'),
      rest: (via) => via.all('sources'),
      cli: (via) => via.run(['source', 'list']),
      isRight: listsSources,
    },
    'test a source': {
      grows: true,
      rest: ({ owner }) => owner.json('POST', 'sources/echo/test'),
      cli: (via) => via.run(['source', 'test', 'echo']),
      isRight: holds('connected'),
    },
    'show permissions': {
      ...asked('sources/echo/permissions', {}, ['permissions', 'show', 'echo']),
      grows: true,
      isRight: hasNames('tool', size.tools),
    },
    explain: {
      ...asked('agents/user/explain', { tool: 'echo__ship' }, ['explain', 'user', 'echo__ship', '--json']),
      isRight: (text) => JSON.parse(text).verdict === 'ask',
    },
    'list keys': listOf('keys', 'key'),
    'list agents': listOf('agents', 'agent'),
    'export sources': {
      grows: true,
      cli: (via, turn) =>
        via.run(['source', 'export', join(scratch, `${turn}`)]).then(() => readdir(join(scratch, `${turn}`))),
      isRight: listsSources,
    },
    'rotate the vault': {
      grows: true,
      rest: ({ owner }) => owner.json('POST', '/api/v1/vault/rotations'),
      cli: (via) => via.run(['vault', 'rotate', '--json']),
      isRight: (text) => numberAt(text, 'secrets') >= size.servers,
    },
    'create a key': {
      rest: ({ owner }, turn) => owner.json('POST', 'keys', { agent: `new${turn}` }),
      cli: (via, turn) => via.run(['key', 'create', `new${turn}`]),
      isRight: holds('sluice_key_'),
    },
    "import a client's config": {
      grows: true,
      rest: ({ owner }, turn) =>
        owner.json('POST', 'imports/client-config', { text: clientConfig(`new${turn}`) }),
      async cli(via, turn) {
        await writeFile(join(scratch, 'mcp.json'), clientConfig(`new${turn}`));
        return via.run(['import', join(scratch, 'mcp.json')]);
      },
      isRight: (text, turn) => hasNames(`new${turn}-`, size.servers)(text),
    },
  };
}
