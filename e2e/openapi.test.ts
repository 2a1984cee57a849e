import { truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { addSource, listTools, setPermissions, showSource, testSource } from '@sluice/contracts';
import { listenOnLoopback, temporaryFolder } from '@sluice/testing';
import { CLIENTS, connect, inBothModes, trustedCertificate } from './harness/index.ts';

const PETS = `
openapi: 3.0.3
servers: [{url: /elsewhere}]
paths:
  /pets/{id}:
    get:
      operationId: getPet
      parameters:
        - {name: id, in: path, schema: {type: string}}
        - {name: tags, in: query, explode: false, schema: {type: array, items: {type: string}}}
        - {name: X-Trace, in: header, schema: {type: string}}
        - {name: X-Api-Key, in: header, required: true, schema: {type: string}}
    put:
      operationId: putPet
      requestBody: {content: {application/merge-patch+json: {schema: {$ref: 'pet.yaml#/Pet'}}}}
  /forms:
    post: {operationId: form, requestBody: {content: {application/x-www-form-urlencoded: {}}}}
    put:
      operationId: upload
      requestBody: {content: {multipart/form-data: {schema: {properties: {photo: {type: string, format: binary}}}}}}
`;
const PET = "Pet: {type: object, properties: {parent: {$ref: '#/Pet'}}}";

inBothModes((sluice) => {
  const documents = { '/docs/pets.yaml': PETS, '/docs/pet.yaml': PET };
  const seen = [];
  let server, origin, operator;

  const add = (slug, openapi, actor = sluice.owner) =>
    actor.run(addSource, { slug, config: { type: 'api', api: { baseUrl: `${origin}/v1`, openapi } } });
  const fileWith = (content) => {
    const file = join(temporaryFolder(), 'api.yaml');
    writeFileSync(file, content);
    return file;
  };

  beforeAll(async () => {
    const answer = async (request, reply) => {
      const { method, url, headers } = request;
      seen.push({ method, url, headers, body: await text(request) });
      reply.writeHead(url.startsWith('/docs') && !documents[url] ? 404 : 200).end(documents[url]);
    };
    server = createServer(await trustedCertificate(), (request, reply) => void answer(request, reply));
    origin = `https://127.0.0.1:${await listenOnLoopback(server)}`;
    const api = { baseUrl: `${origin}/v1`, authType: 'header', openapi: `${origin}/docs/pets.yaml` };
    await sluice.owner.run(addSource, {
      slug: 'pets',
      config: { type: 'api', api },
      secrets: { token: 'pets-key' },
    });
    expect(seen.filter(({ url }) => documents[url]).map(({ headers }) => headers['x-api-key'])).toEqual([
      undefined,
      undefined,
    ]);
    operator = await sluice.owner.agent('operator', { role: 'operator' });
  });
  beforeEach(() => void seen.splice(0));
  afterAll(() => void server.close().closeAllConnections());

  test.each(CLIENTS)('the %s client lists typed tools, and sees no route', async (kind) => {
    const client = await connect(operator, kind);
    const { tools } = await client.sdk.listTools();
    const { inputSchema } = tools.find(({ name }) => name === 'pets__getPet');
    expect(Object.keys(inputSchema.properties)).toEqual(['id', 'tags', 'X-Trace']);
    expect(JSON.stringify(await operator.all(listTools))).not.toMatch(/"route"|"explode"/);
    await client.call('pets__getPet', { id: 'a b/c', tags: ['x', 'y'], 'X-Trace': '7' });
    expect(seen).toMatchObject([
      {
        method: 'GET',
        url: '/v1/pets/a%20b%2Fc?tags=x,y',
        headers: { 'x-trace': '7', 'x-api-key': 'pets-key' },
      },
    ]);
  });

  test('JSON, form and multipart bodies arrive as the document says', async () => {
    await operator.call('pets__putPet', { id: 1, body: { parent: { parent: {} } } });
    await operator.call('pets__form', { body: { name: 'Rex II', tags: [1, 2] } });
    await operator.call('pets__upload', { body: { photo: { filename: 'a.txt', base64: btoa('pixels') } } });
    expect(seen.map(({ headers, body }) => [headers['content-type'].split(';')[0], body])).toEqual([
      ['application/merge-patch+json', '{"parent":{"parent":{}}}'],
      ['application/x-www-form-urlencoded', 'name=Rex%20II&tags=1&tags=2'],
      ['multipart/form-data', expect.stringMatching(/name="photo"; filename="a.txt".*\r\n\r\npixels\r\n/s)],
    ]);
  });

  test('a typed tool and request obey the same rules', async () => {
    const rules = {
      allowedApiEndpoints: [{ method: 'PUT', path: 'pets/1$' }],
      blockedApiEndpoints: [{ method: 'GET', path: 'pets/secret' }],
    };
    await sluice.owner.run(setPermissions, { slug: 'pets', rules });
    expect(await sluice.succeed('permissions show pets')).toMatch(/Blocked +GET pets\/secret/);
    const agent = await sluice.owner.agent('explorer');
    const outcome = (name, input) =>
      agent.call(name, input).then(
        () => 'ran',
        ({ code }) => code,
      );
    const outcomes = [];
    for (const [method, id] of [
      ['GET', '1'],
      ['PUT', '1'],
      ['PUT', '2'],
      ['GET', 'secret'],
      ['GET', '..'],
    ]) {
      const typed = await outcome(`pets__${method.toLowerCase()}Pet`, { id });
      expect(await outcome('pets__request', { method, path: `/pets/${id}` })).toBe(typed);
      outcomes.push(typed);
    }
    expect(outcomes).toEqual(['ran', 'ran', 'approval_required', 'forbidden', 'invalid_input']);
    expect(seen.map(({ url }) => url)).toEqual(Array(4).fill('/v1/pets/1'));
  });

  test('request is no way round a blocked typed tool', async () => {
    await sluice.owner.run(setPermissions, { slug: 'pets', rules: { blockedTools: ['putPet'] } });
    await expect(operator.call('pets__request', { method: 'PUT', path: '/pets/1' })).rejects.toMatchObject({
      code: 'forbidden',
    });
    await operator.call('pets__request', { path: '/pets/1' });
    expect(seen.map(({ method }) => method)).toEqual(['GET']);
  });

  test('a file is read from the command line, and no file that it refers to', async () => {
    const other = fileWith(PET);
    const file = fileWith(PETS.replace('pet.yaml', pathToFileURL(other).href));
    await sluice.succeed(['api', 'add', 'filed', '--base-url', origin, '--openapi', file]);
    expect(await sluice.owner.run(showSource, { slug: 'filed' })).toMatchObject({
      tools: ['request', 'getPet', 'form', 'upload'],
      skipped: [{ name: 'putPet (PUT /pets/{id})', reason: expect.stringContaining('reads no file') }],
    });
  });

  test('a reference to a private address on another host is not fetched', async () => {
    const elsewhere = `${origin.replace('127.0.0.1', 'localhost')}/docs/pet.yaml`;
    const { skipped } = await add('private', fileWith(PETS.replace('pet.yaml', elsewhere)));
    expect(skipped).toMatchObject([{ reason: expect.stringContaining('is private') }]);
  });

  test('an oversized document fails with the limit', async () => {
    const file = fileWith(PETS);
    truncateSync(file, 64 * 1024 * 1024 + 1);
    expect((await add('large', file)).connectionError).toContain('SLUICE_MAX_OPENAPI_BYTES');
    expect(await sluice.cli('mcp doctor')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('large: failed'),
    });
  });

  test('a proposed source fetches nothing', async () => {
    await add('proposed', `${origin}/docs/pets.yaml`, operator);
    await sluice.owner.run(testSource, { slug: 'proposed' }).catch(() => {});
    expect(seen).toEqual([]);
  });

  test('tools outlast a restart and the loss of their document', async () => {
    delete documents['/docs/pets.yaml'];
    await sluice.stop();
    await sluice.start();
    await operator.call('pets__getPet', { id: 1 });
    expect(seen.map(({ url }) => url)).toEqual(['/v1/pets/1']);
    expect(await sluice.owner.run(testSource, { slug: 'pets' })).toMatchObject({
      connectionError: expect.stringContaining('HTTP 404'),
      toolCount: 5,
    });
  });
});
