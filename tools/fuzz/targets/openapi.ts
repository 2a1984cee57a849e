import assert from 'node:assert/strict';
import { ToolSchema } from '@modelcontextprotocol/sdk/types.js';
import { LIMITS, type Limits } from '@sluice/contracts';
import { dump } from 'js-yaml';
import { convert, type TypedTools } from '../../../apps/connectors/src/api/openapi/convert.ts';
import { Flaw } from '../../../apps/connectors/src/api/openapi/flaw.ts';
import { variantOf } from '../mutate.ts';
import type { Target } from '../target.ts';

const TOKENS = [
  ...Array.from('{}[]/#~ '),
  '$ref',
  '#/components/schemas/A',
  '#/paths',
  'allOf',
  'oneOf',
  'items',
  'properties',
  'required',
  'type',
  'enum',
  'nullable',
  'object',
  'array',
  'path',
  'query',
  'body',
  'get',
  'servers',
  '{id}',
  '&a ',
  '*a ',
];
const A = { $ref: '#/components/schemas/A' };
const ID = { name: 'id', in: 'path', required: true, schema: { type: 'string', pattern: '^a' } };
const POST = {
  operationId: 'addThing',
  summary: 'Adds a thing.',
  parameters: [{ name: 'q', in: 'query', style: 'deepObject', schema: A }],
  requestBody: { content: { 'application/json': { schema: { allOf: [A, { required: ['n'] }] } } } },
};
const SCHEMA = { type: 'object', properties: { n: { type: 'integer', nullable: true, enum: [1] }, next: A } };
const DOCUMENTS = [
  {
    openapi: '3.0.3',
    paths: { '/a/{id}': { parameters: [ID], post: POST, get: {} } },
    components: { schemas: { A: SCHEMA } },
  },
  {
    swagger: '2.0',
    paths: { '/b': { put: { parameters: [{ name: 'b', in: 'body', schema: { type: 'array' } }] } } },
  },
];
const limits = Object.fromEntries(Object.entries(LIMITS).map(([name, { value }]) => [name, value])) as Limits;

function toolsOf(text: string): Promise<TypedTools> {
  const supplied = { headers: [], query: [] };
  return convert({ bytes: Buffer.from(text), url: 'https://docs.test/api', supplied, limits }, () =>
    Promise.reject(new Flaw('it is not there')),
  );
}

export const openApi: Target = {
  name: 'openapi',
  tokens: TOKENS,
  refusal: Flaw,
  generate(random) {
    const text = variantOf(DOCUMENTS, TOKENS, random);
    return random.below(4) === 0 ? dump(JSON.parse(text)) : text;
  },
  parse: toolsOf,
  async check(text) {
    const { tools, skipped } = await toolsOf(text);
    assert.equal(new Set(tools.map(({ name }) => name)).size, tools.length);
    for (const tool of tools) ToolSchema.parse(tool);
    // An operation is left out for a reason of ours, not for one of the engine's.
    for (const { reason } of skipped)
      assert.doesNotMatch(reason, /Cannot (read|convert|use)|is not (a function|iterable)|call stack/);
  },
};
