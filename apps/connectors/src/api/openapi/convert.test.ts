import { describe, expect, test } from '@jest/globals';
import { specTypeSchemas } from '@modelcontextprotocol/client';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { ToolSchema } from '@modelcontextprotocol/sdk/types.js';
import { LIMITS, requestOfRoute } from '@sluice/contracts';
import { convert } from './convert.ts';
import { Flaw } from './flaw.ts';

const DEFAULTS = Object.fromEntries(Object.entries(LIMITS).map(([name, { value }]) => [name, value]));
const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const json = (schema) => ({ required: true, content: { 'application/json': { schema } } });
const bytesOf = (document) => Buffer.from(typeof document === 'string' ? document : JSON.stringify(document));

/** Converts a document, and holds every tool to what both SDKs demand. */
async function read(document, { others = {}, limits = {}, supplied = { headers: [], query: [] } } = {}) {
  const conversion = { bytes: bytesOf(document), url: 'https://docs.test/v1/api', supplied };
  const typed = await convert({ ...conversion, limits: { ...DEFAULTS, ...limits } }, async (url) => {
    if (!others[url]) throw new Flaw('it is not there');
    return bytesOf(others[url]);
  });
  for (const tool of typed.tools) {
    ToolSchema.parse(tool);
    expect(specTypeSchemas.Tool['~standard'].validate(tool).issues).toBeUndefined();
    accepts(tool, {});
  }
  return typed;
}

const accepts = (tool, args) => new AjvJsonSchemaValidator().getValidator(tool.inputSchema)(args).valid;

async function toolFor(operation, schemas = {}, options = {}) {
  const paths = { '/things': { post: operation } };
  const { tools, skipped } = await read({ openapi: '3.0.3', paths, components: { schemas } }, options);
  expect(skipped).toEqual([]);
  return tools[0];
}

const bodySchema = async (schema, schemas) =>
  (await toolFor({ requestBody: json(schema) }, schemas)).inputSchema.properties.body;

describe('tools', () => {
  test('names are valid, distinct and the same in any order', async () => {
    const entries = [
      ['/a', { get: { operationId: 'repos/list-all' }, post: { operationId: 'twin' } }],
      ['/b/{id}', { get: {}, put: { operationId: 'twin' }, delete: { operationId: 'request' } }],
      ['/c', { get: { operationId: 'x'.repeat(100) }, post: { operationId: '作成' } }],
    ];
    const namesOf = async (paths) => {
      const { tools } = await read({ openapi: '3.1.0', paths: Object.fromEntries(paths) });
      return Object.fromEntries(tools.map(({ name, route }) => [`${route.method} ${route.path}`, name]));
    };
    const names = await namesOf(entries);
    expect(names).toMatchObject({
      'GET /a': 'repos_list-all',
      'GET /b/{id}': 'get_b_by_id',
      'POST /c': 'post_c',
    });
    expect(new Set([...Object.values(names), 'request']).size).toBe(8);
    for (const name of Object.values(names)) expect(name).toMatch(/^[\w-]{1,64}$/);
    expect(await namesOf(entries.toReversed())).toEqual(names);
  });

  test('labels follow the method, and the description the document', async () => {
    const item = {
      get: { summary: 'List', description: 'All of them.' },
      post: { deprecated: true },
      delete: {},
    };
    const { tools } = await read({ openapi: '3.0.0', paths: { '/a': item } });
    expect(tools.map(({ description, annotations }) => [description, annotations])).toEqual([
      ['List\n\nAll of them.', { readOnlyHint: true }],
      ['Deprecated. POST /a', { readOnlyHint: false }],
      ['DELETE /a', { readOnlyHint: false, destructiveHint: true, idempotentHint: true }],
    ]);
  });

  test('a bad operation is skipped with its reason, and the rest stay', async () => {
    const { tools, skipped } = await read({
      openapi: '3.0.0',
      paths: {
        '/good': {
          get: { responses: { 200: ref('Gone') } },
          post: { requestBody: json(ref('Gone')) },
          put: 7,
        },
        '/loop': { get: { parameters: [ref('Loop')] }, post: { parameters: [{ in: 'query' }] } },
        '/a/../b': { get: {} },
        '//elsewhere.test/a': { get: {} },
        '/open/{': { get: {} },
        '/item': 'text',
      },
      components: { schemas: { Loop: ref('Loop') } },
    });
    expect(tools.map(({ name }) => name)).toEqual(['get_good']);
    expect(skipped.map(({ reason }) => reason)).toEqual(
      [
        'not an object',
        'Gone" leads nowhere',
        'not an object',
        'only to itself',
        'lacks "name"',
        'dot segment',
        'an address',
        'template',
      ].map((words) => expect.stringContaining(words)),
    );
  });

  test('clashing names are told apart, and what Sluice supplies is left out', async () => {
    const parameters = [
      ...['query', 'header', 'path', 'cookie'].map((place) => ({ name: 'id', in: place })),
      ...['body', 'page[size]', 'api_key'].map((name) => ({ name, in: 'query' })),
      ...['X-Key', 'Authorization'].map((name) => ({ name, in: 'header', required: true })),
    ];
    const document = {
      openapi: '3.0.0',
      paths: { '/a/{id}/{forgotten}': { parameters, put: { requestBody: json({}) } } },
    };
    const { tools } = await read(document, { supplied: { headers: ['x-key'], query: ['api_key'] } });
    const args = {
      id: 1,
      forgotten: 2,
      query_id: 3,
      header_id: 4,
      cookie_id: 5,
      query_body: 6,
      page_size: 7,
      body: [8],
    };
    expect(Object.keys(tools[0].inputSchema.properties)).toEqual(Object.keys(args));
    expect(requestOfRoute(tools[0].route, args)).toEqual({
      method: 'PUT',
      path: '/a/1/2?id=3&body=6&page%5Bsize%5D=7',
      headers: { id: '4', cookie: 'id=5', 'content-type': 'application/json' },
      body: [8],
    });
  });

  test('a JSON body that is one string is sent as JSON', async () => {
    const { route } = await toolFor({ requestBody: json({ type: 'string' }) });
    expect(requestOfRoute(route, { body: 'Rex' }).body).toBe('"Rex"');
  });

  test('2.0 has its own ways to declare lists, bodies and files', async () => {
    const list = (name, collectionFormat) => ({
      name,
      in: 'query',
      type: 'array',
      items: { type: 'integer' },
      collectionFormat,
    });
    const field = (name, type) => ({ name, in: 'formData', type, required: true });
    const { tools } = await read({
      swagger: 2,
      paths: {
        '/a': {
          get: { parameters: [list('a'), list('b', 'multi'), list('c', 'pipes'), list('d', 'tsv')] },
          put: { parameters: [{ name: 'pet', in: 'body', schema: { $ref: '#/definitions/Pet' } }] },
          post: { parameters: [field('name', 'string'), { ...list('tags'), in: 'formData' }] },
          patch: { parameters: [field('photo', 'file')] },
        },
      },
      definitions: { Pet: { type: 'object', properties: { age: { type: 'integer', 'x-nullable': true } } } },
    });
    const [get, put, post, patch] = tools;
    expect(requestOfRoute(get.route, { a: [1, 2], b: [1, 2], c: [1, 2], d: [1, 2] }).path).toBe(
      '/a?a=1,2&b=1&b=2&c=1%7C2&d=1%092',
    );
    expect(get.inputSchema.properties.a).toEqual({ type: 'array', items: { type: 'integer' } });
    expect(put.inputSchema.properties.body.properties.age).toEqual({ type: ['integer', 'null'] });
    expect(requestOfRoute(post.route, { body: { name: 'a b', tags: [1, 2] } }).body).toBe(
      'name=a%20b&tags=1,2',
    );
    expect(patch.route.body.contentType).toBe('multipart/form-data');
    expect(accepts(patch, { body: { photo: { filename: 'a.png', base64: 'AA==' } } })).toBe(true);
    expect(accepts(patch, { body: {} })).toBe(false);
  });
});

describe('schemas', () => {
  test.each([
    [
      { type: 'string', nullable: true, enum: ['a', 1] },
      { type: ['string', 'null'], enum: ['a', '1', null] },
    ],
    [
      { type: 'number', minimum: '1', exclusiveMinimum: true, maximum: 2, exclusiveMaximum: false },
      { type: 'number', exclusiveMinimum: 1, maximum: 2 },
    ],
    [
      { ...ref('Id'), nullable: true, description: 'Own' },
      { description: 'Own', anyOf: [{ type: 'integer' }, { type: 'null' }] },
    ],
    [
      {
        type: 'String',
        required: true,
        pattern: '(?i)a',
        format: 'odd',
        maxLength: 'n/a',
        example: 1,
        xml: {},
      },
      { type: 'string' },
    ],
    [
      { type: 'array', items: [ref('Id')] },
      { type: 'array', prefixItems: [{ type: 'integer' }] },
    ],
    [{ type: 'integer', enum: [2 ** 60], maximum: 2 ** 63 }, { type: 'integer' }],
  ])('%j is converted', async (given, expected) => {
    expect(await bodySchema(given, { Id: { type: 'integer' } })).toEqual(expected);
  });

  test('a read-only property is neither offered nor required', async () => {
    const schemas = {
      Id: { type: 'integer', readOnly: true },
      Base: {
        properties: { id: ref('Id'), at: { readOnly: true }, name: { type: 'string' } },
        required: ['at'],
      },
    };
    expect(await bodySchema({ allOf: [ref('Base'), { required: ['id', 'name'] }] }, schemas)).toEqual({
      allOf: [{ properties: { name: { type: 'string' } } }, { required: ['name'] }],
    });
  });

  test('a circular schema holds at any depth', async () => {
    const schemas = {
      Node: { type: 'object', properties: { size: { type: 'integer' }, branch: ref('Branch') } },
      Branch: { type: 'array', items: ref('Node') },
    };
    const tool = await toolFor({ requestBody: json(ref('Node')) }, schemas);
    const tree = (size) => ({ body: { branch: [{ branch: [{ branch: [{ size }] }] }] } });
    expect(Object.keys(tool.inputSchema.$defs)).toEqual(['Node']);
    expect([accepts(tool, tree(1)), accepts(tool, tree('1'))]).toEqual([true, false]);
  });

  test('references that double at each level, or reach everything, stay small', async () => {
    const level = (at, width) => ({
      type: 'object',
      properties: Object.fromEntries(
        Array.from({ length: width }, (_, n) => [`p${n}`, ref(`S${(at * 7 + (n >> 1) + 1) % 3000}`)]),
      ),
    });
    for (const width of [2, 40]) {
      const schemas = Object.fromEntries(
        Array.from({ length: 3000 }, (_, at) => [`S${at}`, level(at, width)]),
      );
      const tool = await toolFor({ requestBody: json(ref('S0')) }, schemas);
      expect(JSON.stringify(tool.inputSchema).length).toBeLessThan(50_000);
      expect([
        accepts(tool, { body: { p0: { p0: {} } } }),
        accepts(tool, { body: { p0: { p0: 1 } } }),
      ]).toEqual([true, false]);
    }
  });
});

describe('documents', () => {
  const YAML = 'openapi: 3.0\nx: &x {operationId: list}\npaths:\n  /a:\n    get:\n      <<: *x\n';

  test.each([
    ['YAML with a merge', YAML],
    ['a BOM and CRLF', `\uFEFF${YAML.replaceAll('\n', '\r\n')}`],
    ['JSON with comments', '// Ours\n{"openapi":"3.1.0","paths":{"/a":{"get":{"operationId":"list",}}}}'],
  ])('%s is read', async (_, text) => {
    expect((await read(text)).tools.map(({ name }) => name)).toEqual(['list']);
  });

  const bomb = Array.from(
    { length: 30 },
    (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`).join()}]`,
  );

  test.each([
    ['{"openapi":"3.0.0",\n"paths":{', /not valid JSON at line 2/],
    ['openapi: 3.0.0\npaths: *hunter2', /not valid YAML at line 2 \([a-z ]+\)$/],
    ['<html></html>', /not an OpenAPI document/],
    ['swagger: "1.2"', /version/],
    ['openapi: 3.1.0', /no operations/],
    [`${YAML}a0: &a0 x\n${bomb.join('\n')}`, /aliases expand past .*SLUICE_MAX_OPENAPI_BYTES/],
  ])('a bad one is refused with its cause (%#)', async (text, cause) => {
    await expect(read(text)).rejects.toThrow(cause);
  });

  test('more operations than the limit are refused', async () => {
    await expect(read(YAML, { limits: { toolsPerSource: 1 } })).rejects.toThrow(
      'SLUICE_MAX_TOOLS_PER_SOURCE',
    );
  });

  test('a reference is relative to its own document, and an unread one costs only its operation', async () => {
    const others = {
      'https://docs.test/v1/parts/pet.yaml':
        'Pet: {properties: {tag: {$ref: "#/Tag"}, id: {$ref: "../id.json"}}}\nTag: {type: string}',
      'https://docs.test/v1/id.json': { type: 'integer' },
    };
    const item = {
      put: { requestBody: json({ $ref: 'parts/pet.yaml#/Pet' }) },
      post: { requestBody: json({ $ref: 'missing.yaml#/Pet' }) },
      patch: { requestBody: json({ $ref: import.meta.url }) },
    };
    const { tools, skipped } = await read({ openapi: '3.0.0', paths: { '/a': item } }, { others });
    expect(tools.map(({ inputSchema }) => inputSchema.properties.body)).toEqual([
      { properties: { tag: { type: 'string' }, id: { type: 'integer' } } },
    ]);
    expect(skipped.map(({ reason }) => reason)).toEqual([
      'the reference "missing.yaml#/Pet" was not read: it is not there',
      'the reference "convert.test.ts" was not read: it is not there',
    ]);
  });
});

test.each([
  ['parts', '/a'.repeat(500)],
  ['spaces', `/${' '.repeat(500_000)}a`],
])('a reference with very many %s fails only its operation, at once', async (_noun, pointer) => {
  const parameters = [{ $ref: `#${pointer}` }];
  const { tools, skipped } = await read({
    openapi: '3.0.3',
    paths: { '/a': { get: { parameters }, put: {} } },
  });
  expect(tools).toHaveLength(1);
  expect(skipped).toMatchObject([{ reason: expect.stringContaining('more than 128 parts') }]);
});
