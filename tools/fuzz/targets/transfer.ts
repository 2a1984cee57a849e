import assert from 'node:assert/strict';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { gzipSync } from 'node:zlib';
import { readBackup } from '../../../apps/cli/src/backup/backup-file.ts';
import type { Entry } from '../../../apps/cli/src/backup/entries.ts';
import { forEachLine, lineOf, textOf } from '../../../libs/bus/src/nats/frames.ts';
import { putTogether, slicesOf, takeApart } from '../../../libs/bus/src/nats/pieces.ts';
import { anyValue, variantOf } from '../mutate.ts';
import type { Target } from '../target.ts';

const TOKENS = [...Array.from('{}[]",/ \n'), '..', '../', '😀', 'type', 'path', 'end'];

function framesIn(payload: string): [string, string][] {
  const frames: [string, string][] = [];
  forEachLine(Buffer.from(payload), (id, packed) => frames.push([id, packed]));
  return frames;
}

export const busFrames: Target = {
  name: 'bus-frames',
  tokens: TOKENS,
  generate: (random) => random.text(TOKENS, 12),
  parse: framesIn,
  check(text, random) {
    const long = random.below(20) === 0 ? text.repeat(300_000 / (text.length || 1)) : '';
    const value = { text, long, other: anyValue(TOKENS, random) };
    const { texts, gap } = takeApart(value);
    const carry = (part: string): string =>
      slicesOf(part, long ? 65_537 : 2 + random.below(9))
        .map((slice) => textOf(Buffer.from(slice)))
        .join('');
    assert.deepEqual(putTogether({ texts: texts.map(carry), gap }), value);
    const lines = [lineOf('1', texts[0]!), lineOf('2', '')];
    assert.deepEqual(framesIn(lines.join('\n')), [
      ['1', texts[0]],
      ['2', ''],
    ]);
  },
};

const ENTRIES = [
  { type: 'file', path: 'a/b', isExecutable: false },
  { type: 'link', path: 'a/c', target: 'b' },
  { type: 'data', base64: 'YQ==' },
  { type: 'table', schema: 's', name: 't', columns: ['a'] },
  { type: 'rows', rows: [[1]] },
];
const folder = mkdtempSync(join(tmpdir(), 'sluice-fuzz-'));
process.once('exit', () => rmSync(folder, { recursive: true }));

async function entriesIn(bytes: Buffer): Promise<Entry[]> {
  const file = join(folder, 'backup');
  writeFileSync(file, bytes);
  const entries: Entry[] = [];
  for await (const entry of readBackup(file)) entries.push(entry);
  return entries;
}

export const backups: Target = {
  name: 'backups',
  tokens: TOKENS,
  generate: (random) =>
    [
      '{"type":"sluice-backup","format":1,"version":"1"}',
      ...random.some(2, () => variantOf(ENTRIES, TOKENS, random)),
      '{"type":"end"}\n',
    ].join('\n'),
  parse: (text) => entriesIn(gzipSync(text)),
  async check(text, random) {
    const bytes = gzipSync(text);
    const entries = await entriesIn(bytes);
    for (const entry of entries)
      if ('path' in entry && entry.path) assert.equal(posix.resolve('/in', entry.path), `/in/${entry.path}`);
    // A damaged file is refused, unless the damage changes nothing.
    const at = random.below(bytes.length);
    const flipped = Buffer.from(bytes).fill(bytes[at]! ^ (1 << random.below(8)), at, at + 1);
    assert.deepEqual(await entriesIn(random.pick([flipped, bytes.subarray(0, at)])), entries);
  },
};
