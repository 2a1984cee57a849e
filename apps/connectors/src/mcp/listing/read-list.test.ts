import { parseJson, stringifyJson } from '@sluice/contracts';
import fc from 'fast-check';
import { checkPrompt, checkTool } from './check-entry.ts';
import { readList } from './read-list.ts';

const LIMITS = { toolsPerSource: 100, resultBytes: 1_000_000 };
const tool = (name, more) => ({ name, inputSchema: { type: 'object' }, ...more });
const read = (pageAt) =>
  readList(
    { key: 'tools', check: checkTool, fetchPage: async ({ cursor }) => ({ result: pageAt(cursor) }) },
    LIMITS,
  );

test('other work goes on while a long page is checked', async () => {
  const tools = Array.from({ length: 1000 }, (_, index) => tool(`t${index}`));
  let [checked, checkedBeforeTurn] = [0, Infinity];
  const check = (entry) => {
    if (checked++ === 0) setImmediate(() => (checkedBeforeTurn = checked));
    return entry;
  };
  const fetchPage = async () => ({ result: { tools } });
  const list = await readList({ key: 'tools', check, fetchPage }, { ...LIMITS, toolsPerSource: 1000 });
  expect(list.entries).toEqual(tools);
  expect(checkedBeforeTurn).toBeLessThan(200);
});

test('every tool is listed once, however the pages end', async () => {
  const ending = fc.constantFrom('absent', 'null', 'empty', 'repeats', 'restarts', 'counts on');
  const property = fc.asyncProperty(
    fc.nat(40),
    fc.integer({ min: 1, max: 9 }),
    ending,
    async (count, size, end) => {
      const tools = Array.from({ length: count }, (_, index) => tool(`t${index}`));
      const list = await read((cursor) => {
        const at = Number(cursor ?? 0);
        const last = {
          null: null,
          empty: '',
          repeats: String(at),
          restarts: '0',
          'counts on': String(at + size),
        }[end];
        return {
          tools: tools.slice(at, at + size),
          nextCursor: at + size < count ? String(at + size) : last,
        };
      });
      expect(list).toEqual({ entries: tools, skipped: [] });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a cursor that stays the same is followed while it brings new tools', async () => {
  const pages = [[tool('a')], [tool('b')], [tool('c')]];
  const { entries } = await read(() => ({ tools: pages.shift() ?? [], nextCursor: 'more' }));
  expect(entries.map(({ name }) => name)).toEqual(['a', 'b', 'c']);
});

test('malformed tools are skipped with a reason, and the rest are listed', async () => {
  const tools = [
    null,
    { name: 'bare' },
    tool('good'),
    tool('good', { title: 'Again' }),
    tool('odd', { description: 7 }),
    tool(''),
  ];
  const { entries, skipped } = await read(() => ({ tools }));
  expect(entries).toEqual([tool('good')]);
  expect(skipped.map(({ name, reason }) => `${name}: ${reason.split(':')[0]}`)).toEqual([
    '(unnamed, in tools): it is not an object',
    'bare: inputSchema',
    'good: an earlier entry has the same name',
    'odd: description',
    '(unnamed, in tools): name',
  ]);
});

test('a null optional field means absent', () => {
  const nulls = {
    description: null,
    annotations: { title: null },
    inputSchema: { type: 'object', required: null },
  };
  expect(checkTool(tool('a', nulls))).toEqual(tool('a', { annotations: {} }));
  expect(checkPrompt({ name: 'p', title: null, arguments: [{ name: 'x', required: null }] })).toEqual({
    name: 'p',
    arguments: [{ name: 'x' }],
  });
});

test('unknown fields, big integers and a null default stay', () => {
  const text =
    '{"name":"a","new":1,"inputSchema":{"type":"object","properties":{"n":{"maximum":9223372036854775807,"default":null}}}}';
  expect(stringifyJson(checkTool(parseJson(text)))).toBe(text);
});

test('an endless list stops at the limit and names it', async () => {
  let count = 0;
  await expect(read(() => ({ tools: [tool(`t${count++}`)], nextCursor: 'more' }))).rejects.toThrow(
    '100 (SLUICE_MAX_TOOLS_PER_SOURCE)',
  );
  expect(count).toBe(101);
});
