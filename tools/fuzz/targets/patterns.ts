import assert from 'node:assert/strict';
import { exactPattern, loosestReadingOf, normalizePath, segmentsOf } from '@sluice/contracts';
import { checkRules, EndpointRules, exposedNames, ruleTools } from '@sluice/permissions';
import { compileGlob, escapeGlob } from '../../../apps/connectors/src/folder/search/glob-pattern.ts';
import type { Target } from '../target.ts';

const GLOB = [...Array.from('ab/*?{},[]!^-\\.'), '**', '**/', '/**', '[ab]', '[!a]', '[+-b]', '{a,b}', '.ts'];
const PATH = [
  ...Array.from('//./;?#%ab '),
  '..',
  '%2e',
  '%2F',
  '%25',
  '%5c',
  '%20',
  '%00',
  '%C3%A9',
  '%ff',
  '\ufeff',
  'admin',
];
const PATTERN = [
  ...Array.from('^$|.*+?()[]_-\\'),
  'get',
  'list',
  'delete',
  'Issue',
  '{9}',
  '(?i)',
  '\\Q',
  '\\pL',
  's__',
];
const NAME = [...Array.from('_.- $('), 'get', 'list', 'delete', 'Issue', 'or', 'é'];

export const globs: Target = {
  name: 'globs',
  tokens: GLOB,
  maxChars: 1000,
  generate: (random) => random.text(GLOB, 6),
  parse: (text) => compileGlob(text).matches(`${'a'.repeat(200)}/`.repeat(4)),
  check(text, random) {
    const glob = compileGlob(text);
    const name = (): string => random.pick(['a', 'b', 'ab', 'a.ts', '.ts', 'b.js']);
    for (const path of random.some(12, () => [name(), ...random.some(2, name)].join('/'))) {
      if (!glob.matches(path) || text.startsWith('!')) continue;
      assert(path.endsWith(glob.extension ?? ''), `A match lacks the extension\n${path}`);
      if (/\*\*|[{\\-]|\/$/.test(text) || !text.includes('/')) continue;
      const depth = text.replace(/^\.?\//, '').split('/').length;
      assert(path.split('/').length <= depth, `A wildcard matches a slash\n${path}`);
    }
    const literal = `x/${text.toWellFormed()}x`;
    assert(compileGlob(escapeGlob(literal)).matches(literal), 'An escaped path does not match itself');
  },
};

const ENDPOINTS = new EndpointRules({
  allowedApiEndpoints: [{ method: 'POST', path: '^/a$' }],
  blockedApiEndpoints: [{ method: '*', path: 'admin' }],
});

export const apiPaths: Target = {
  name: 'api-paths',
  tokens: PATH,
  maxChars: 1900,
  generate: (random) => random.text(PATH, 6),
  parse: (text) => ENDPOINTS.rule('POST', normalizePath(text)),
  check(text) {
    const path = normalizePath(text);
    assert.equal(normalizePath(path), path);
    assert.equal(new URL(`https://api.test/v1${path}`).pathname, `/v1${path}`);
    assert.doesNotMatch(loosestReadingOf(path), /\/\.\.?(\/|$)/);
    const { allowedBy, blockedBy } = ENDPOINTS.rule('POST', path);
    assert.equal(allowedBy !== undefined, path === '/a', `An allowance covers another path\n${path}`);
    let segments: string[];
    try {
      segments = path.split('/').filter(Boolean).map(decodeURIComponent);
    } catch {
      return;
    }
    assert.deepEqual(segmentsOf(path), segments);
    assert(blockedBy !== undefined || !segments[0]?.startsWith('admin'), 'A block is passed');
  },
};

const SOURCE = { slug: 's', labelsTrusted: false };

function rulingsOf(key: string, pattern: string, names: string[]): (string | undefined)[] {
  const rules = { [key]: [pattern] };
  checkRules(rules);
  const tools = names.map((name) => ({ name }));
  return ruleTools(SOURCE, rules, tools).map(({ ruling }) => ruling.allowedBy ?? ruling.blockedBy);
}

export const toolPatterns: Target = {
  name: 'tool-patterns',
  tokens: PATTERN,
  maxChars: 4096,
  generate: (random) => random.pick(PATTERN) + random.text(PATTERN, 4),
  parse: (text) => rulingsOf('allowedMcpPatterns', text, [text.slice(0, 256), 'get_issue']),
  check(text, random) {
    const names = [...new Set(['get', text, ...random.some(6, () => random.text(NAME, 4))])].filter(Boolean);
    const exposed = exposedNames('s', names);
    assert.equal(new Set(exposed.filter((name) => /^[\w-]{1,50}$/.test(name))).size, names.length);
    const exact = rulingsOf('allowedMcpPatterns', exactPattern(names.at(-1)!), names);
    assert(exact.at(-1), 'An exact pattern misses its name');
    const others = names.slice(0, -1).filter((name, at) => exact[at] && `s__${name}` !== names.at(-1));
    assert.deepEqual(others, []);
    const blocked = rulingsOf('blockedTools', text, names);
    for (const [at, allowed] of rulingsOf('allowedMcpPatterns', text, names).entries())
      assert(!allowed || blocked[at], `A pattern allows what it would not block\n${names[at]}`);
  },
};
