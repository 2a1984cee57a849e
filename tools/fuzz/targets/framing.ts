import assert from 'node:assert/strict';
import { createParser } from 'eventsource-parser';
import { EventReader } from '../../../apps/connectors/src/framing/event-reader.ts';
import { LineSplitter } from '../../../apps/connectors/src/framing/line-splitter.ts';
import { responseIdIn } from '../../../apps/connectors/src/mcp/envelope.ts';
import { anyValue } from '../mutate.ts';
import type { Random } from '../random.ts';
import type { Target } from '../target.ts';

const STREAM = [
  'data:',
  'data: ',
  'data',
  'id: 1',
  'event: e',
  ':',
  ' ',
  '\n',
  '\n\n',
  '\r',
  '\r\n',
  'é😀',
  'x',
];
const MEMBERS = ['id', 'result', 'jsonrpc', '"id":7', ',"id":7}', '","id":"7', '{', '}', ',', '"', ' ', '7'];
const ROOMY = 1_000_000;
const EDGE_CHARS = 256;

function feed(reader: { push(chunk: Buffer): unknown }, bytes: Buffer, random?: Random): void {
  for (let at = 0, size = 0; at < bytes.length; at += size) {
    size = random ? random.below(12) : 64;
    reader.push(bytes.subarray(at, at + size));
  }
}

function linesOf(text: string, maxBytes: number, random?: Random): (string | null)[] {
  const lines: (string | null)[] = [];
  const splitter = new LineSplitter(maxBytes, {
    onLine: (line) => lines.push(line),
    onOversized: (_start, end) => end !== undefined && lines.push(null),
  });
  feed(splitter, Buffer.from(`${text}\n`), random);
  return lines;
}

export const lines: Target = {
  name: 'lines',
  tokens: STREAM,
  generate: (random) => random.text(STREAM, 30),
  parse: (text) => linesOf(text, 4096),
  check(text, random) {
    const maxBytes = 1 + random.below(40);
    const expected = text.toWellFormed().split('\n');
    assert.deepEqual(
      linesOf(text, maxBytes, random),
      expected.map((line) => (Buffer.byteLength(line) > maxBytes ? null : line)),
    );
  },
};

function eventsOf(text: string, maxBytes: number, random?: Random): unknown[] {
  const events: unknown[] = [];
  const reader = new EventReader(maxBytes, { onEvent: (event) => events.push(event), onOversized() {} });
  feed(reader, Buffer.from(text), random);
  reader.end();
  return events;
}

export const events: Target = {
  name: 'events',
  tokens: STREAM,
  generate: (random) => random.text(STREAM, 30),
  parse: (text) => eventsOf(text, ROOMY),
  check(text, random) {
    const expected: unknown[] = [];
    createParser({ onEvent: (event) => expected.push(event) }).feed(
      `${new TextDecoder().decode(Buffer.from(text))}\n\n`,
    );
    assert.deepEqual(eventsOf(text, ROOMY, random), expected);
    // Whatever was dropped before it, a small event arrives.
    const last = eventsOf(`${text}\n\n\ndata: z\n\n`, 1 + random.below(20), random).at(-1);
    assert.deepEqual(last, { id: undefined, event: undefined, data: 'z' });
  },
};

const sniff = (text: string): string | undefined =>
  responseIdIn(text.slice(0, EDGE_CHARS), text.slice(-EDGE_CHARS));

export const responseIds: Target = {
  name: 'response-ids',
  tokens: MEMBERS,
  generate(random) {
    const members: [string, unknown][] = [['jsonrpc', '2.0']];
    const body = { text: 'x'.repeat(random.below(600)), more: anyValue(MEMBERS, random) };
    const others: [string, unknown][] = [
      ['id', random.pick([12, '12'])],
      [random.pick(['result', 'error', 'params']), body],
      ...random.some(1, (): [string, unknown] => ['extra', anyValue(MEMBERS, random)]),
    ];
    for (const member of others) members.splice(random.below(members.length + 1), 0, member);
    return JSON.stringify(Object.fromEntries(members), undefined, random.below(2));
  },
  parse: sniff,
  check(text) {
    const found = sniff(text);
    let message: { id?: number | string };
    try {
      message = JSON.parse(text) as typeof message;
    } catch {
      return;
    }
    // It may find none, but another call's id would fail that call. JSON.parse is no judge of a repeated key.
    const isCanonical =
      JSON.stringify(message).length === text.replace(/\n */g, '').replaceAll('": ', '":').length;
    if (found !== undefined && isCanonical) assert.equal(found, String(message.id));
  },
};
