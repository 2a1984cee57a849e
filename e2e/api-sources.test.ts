import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import {
  addSource,
  approveCall,
  explain,
  listApprovals,
  setPermissions,
  showSource,
  updateSource,
} from '@sluice/contracts';
import { apiSource, inBothModes, readStored } from './harness/index.ts';

const CORE = randomBytes(8).toString('hex');
const TOKEN = `planted/${CORE}+x`;
const LONG = `${'a'.repeat(99_999)}😀${'b'.repeat(50)}`;
const SHOW = { operationId: 'show', parameters: [{ name: 'id', in: 'path', required: true }] };
const textOf = ({ content }) => content.map(({ text }) => text).join('\n');
const refused = (call, code) => expect(call).rejects.toMatchObject({ code });

inBothModes((sluice) => {
  let api, other, operator, valid;
  const add = (slug, block, secrets) =>
    sluice.owner.run(addSource, {
      slug,
      config: { type: 'api', api: { baseUrl: `${api.origin}/v1/`, ...block } },
      secrets,
    });
  const request = (args, slug = 'shop', agent = operator) => agent.call(`${slug}__request`, args);
  const sent = () => api.seen.map(({ method, url }) => `${method} ${url}`);

  function answer(call, response) {
    const { pathname, search } = new URL(call.url, api.origin);
    const reply = (status, headers, body) => response.writeHead(status, headers).end(body);
    const routes = {
      '/openapi.json': () => ({ openapi: '3.0.0', paths: { '/items/{id}': { get: SHOW } } }),
      '/v1/empty': () => reply(204, { 'content-type': 'application/json' }),
      '/v1/missing': () => reply(404, {}, `no luck with ${call.headers.authorization}`),
      '/v1/big': () => reply(200, { 'content-encoding': 'gzip' }, gzipSync('{"id":12345678901234567890}')),
      '/v1/logo': () => reply(200, { 'content-type': 'image/png' }, Buffer.from([137, 80, 255])),
      '/v1/long': () => reply(200, { 'content-type': 'text/plain' }, LONG),
      '/v1/pages': () =>
        reply(
          200,
          {
            link: `<${api.origin}/v1/pages${search}&page=2>; rel="next"`,
            'x-ratelimit-remaining': '7',
            'set-cookie': 'a=b',
          },
          '[]',
        ),
      '/v1/away': () => reply(307, { location: `${other.origin}/file${search}` }),
      '/v1/public/moved': () => reply(302, { location: '/v1/admin' }),
      '/v1/renew': () => ({ access_token: (valid = randomBytes(16).toString('hex')), expires_in: 3600 }),
      '/v1/me': () => (call.headers.authorization === `Bearer ${valid}` ? call : reply(401, {}, 'expired')),
    };
    return routes[pathname]?.() ?? call;
  }

  beforeAll(async () => {
    [api, other] = await Promise.all([apiSource(answer), apiSource(() => 'elsewhere')]);
    await sluice.succeed(
      `api add shop --base-url ${api.origin}/v1 --bearer-env TOKEN --header Api-Version=2022-06-28 --test-path items`,
      { TOKEN },
    );
    await add('keyed', { authType: 'query' }, { token: TOKEN });
    const rules = {
      allowedApiEndpoints: [{ method: 'POST', path: 'search$' }],
      blockedApiEndpoints: [{ method: '*', path: '/admin' }],
    };
    await sluice.owner.run(setPermissions, { slug: 'shop', rules });
    operator = await sluice.owner.agent('operator', { role: 'operator' });
  });
  beforeEach(() => void api.seen.splice(0));
  afterAll(() => [api, other].forEach((source) => source?.close()));

  test('each kind of credential arrives, and is masked where the reply repeats it', async () => {
    await add('header', { authType: 'header' }, { token: TOKEN });
    await add(
      'two',
      { authType: 'header', headerNames: ['X-A', 'X-B'] },
      { 'X-A': TOKEN, 'X-B': `${CORE}b` },
    );
    await add('bare', { authType: 'bearer', authScheme: '' }, { token: TOKEN });
    await add('basic', { authType: 'basic' }, { login: TOKEN });
    const basic = Buffer.from(`${TOKEN}:`).toString('base64');
    for (const [slug, expected] of Object.entries({
      shop: { url: '/v1/items', headers: { authorization: `Bearer ${TOKEN}`, 'api-version': '2022-06-28' } },
      keyed: { url: `/v1/items?api_key=${encodeURIComponent(TOKEN)}` },
      header: { headers: { 'x-api-key': TOKEN } },
      two: { headers: { 'x-a': TOKEN, 'x-b': `${CORE}b` } },
      bare: { headers: { authorization: TOKEN } },
      basic: { headers: { authorization: `Basic ${basic}` } },
    })) {
      const text = textOf(await request({ path: 'items' }, slug));
      expect(api.seen.at(-1)).toMatchObject(expected);
      expect(['[secret]', CORE, basic].filter((part) => text.includes(part))).toEqual(['[secret]']);
      expect(text.includes('2022-06-28')).toBe(slug === 'shop');
    }
  });

  test('bodies go as JSON, a form, multipart or text', async () => {
    const post = async (body, type) => {
      await request({ method: 'post', path: '/items', body, headers: type && { 'Content-Type': type } });
      return api.seen.at(-1).body;
    };
    expect(await post({ a: [1] })).toBe('{"a":[1]}');
    expect(await post({ a: 'b c', d: { e: 1 } }, 'application/x-www-form-urlencoded')).toBe(
      'a=b%20c&d%5Be%5D=1',
    );
    expect(await post({ file: { filename: 'a.txt', base64: 'aGk=' } }, 'multipart/form-data')).toMatch(
      /filename="a.txt".*\r\nhi\r\n/s,
    );
    expect(await post('a,b', 'text/csv')).toBe('a,b');
  });

  test('replies keep their digits, images, status and paging', async () => {
    expect(textOf(await request({ path: 'big' }))).toBe('{"id":12345678901234567890}');
    expect((await request({ path: 'logo' })).content).toEqual([
      { type: 'image', mimeType: 'image/png', data: 'iVD/' },
    ]);
    expect(await request({ method: 'DELETE', path: 'empty' })).toEqual({
      content: [{ type: 'text', text: 'HTTP 204 No Content' }],
    });
    const failed = await request({ path: 'missing' });
    expect([failed.isError, textOf(failed)]).toEqual([true, 'HTTP 404 Not Found\n\nno luck with [secret]']);
    expect(textOf(await request({ path: 'pages', params: { size: 5 } }, 'keyed'))).toBe(
      '[]\nHTTP 200 OK\nlink: </pages?size=5&page=2>; rel="next"\nx-ratelimit-remaining: 7',
    );
  });

  test("reading on in a write's long reply does not repeat the write", async () => {
    const [first, notice] = (await request({ method: 'POST', path: 'long' })).content;
    expect(first.text + textOf(await request(JSON.parse(/\{.*/.exec(notice.text)[0])))).toBe(LONG);
    await expect(request({ method: 'POST', path: 'long', readOn: `${'0'.repeat(32)}.1` })).rejects.toThrow(
      'not sent again',
    );
    expect(sent()).toEqual(['POST /v1/long']);
  });

  test('a reader only reads, within its prefix, and nobody passes a block', async () => {
    const reader = await sluice.owner.agent('reader', { role: 'reader', sources: ['shop'], path: 'public' });
    expect(await reader.toolNames()).toEqual(['shop__request']);
    for (const args of [{ path: 'publicity' }, { path: 'public%2Fa' }, { method: 'POST', path: 'public/a' }])
      await refused(request(args, 'shop', reader), 'forbidden');
    await refused(request({ path: '//%41dmin' }), 'forbidden');
    expect(textOf(await request({ path: 'public/moved' }, 'shop', reader))).toBe(
      'HTTP 302 Found\nlocation: /admin',
    );
    await request({ path: 'public//a b?q=hidden' }, 'shop', reader);
    expect(sent()).toEqual(['GET /v1/public/moved', 'GET /v1/public/a%20b?q=hidden']);
    expect((await sluice.owner.audit()).findLast(({ kind }) => kind === 'call')).toMatchObject({
      endpoint: 'GET /public/a%20b',
      outcome: 'ok',
    });
  });

  test('"always" covers one method and path', async () => {
    const agent = await sluice.owner.agent('explorer');
    const write = (method, path) => request({ method, path, body: { at: api.seen.length } }, 'shop', agent);
    const verdictOn = async (path) =>
      (await sluice.owner.run(explain, { agent: 'explorer', tool: 'shop__request', method: 'POST', path }))
        .verdict;
    await write('POST', 'search');
    await refused(write('POST', 'orders'), 'approval_required');
    const [{ id }] = await sluice.owner.all(listApprovals);
    await sluice.owner.run(approveCall, { id, for: 'always' });
    await write('POST', '/orders');
    await refused(write('DELETE', 'orders'), 'approval_required');
    await refused(write('POST', 'orders/1'), 'approval_required');
    expect(sent()).toEqual(['POST /v1/search', 'POST /v1/orders']);
    expect(await Promise.all(['orders', 'users', 'admin'].map(verdictOn))).toEqual(['run', 'ask', 'hide']);
  });

  test('a typed tool obeys the rules of its path, and each of its segments is encoded', async () => {
    await add('typed', { openapi: `${api.origin}/openapi.json` });
    await sluice.owner.run(setPermissions, {
      slug: 'typed',
      rules: { blockedApiEndpoints: [{ method: 'GET', path: '/v1/items/7' }] },
    });
    await operator.call('typed__show', { id: 'a b/c' });
    await refused(operator.call('typed__show', { id: 7 }), 'forbidden');
    await refused(operator.call('typed__show', { id: '..' }), 'invalid_input');
    expect(sent().filter((call) => call.includes('items'))).toEqual(['GET /v1/items/a%20b%2Fc']);
  });

  test('a refused token is renewed once for all who wait, and the new one is kept', async () => {
    const renewEndpoint = { path: 'renew', body: { token: '{{token}}' } };
    const { config } = await add('renewed', { authType: 'bearer', renewEndpoint }, { token: TOKEN });
    const stale = valid;
    valid = 'expired';
    const results = await Promise.all(Array.from({ length: 8 }, () => request({ path: 'me' }, 'renewed')));
    expect(results.filter((result) => result.isError || textOf(result).includes(valid))).toEqual([]);
    await sluice.owner.run(updateSource, { slug: 'renewed', config });
    expect((await request({ path: 'me' }, 'renewed')).isError).toBeUndefined();
    expect(
      api.seen.filter(({ url }) => url === '/v1/renew').map(({ body }) => JSON.parse(body).token),
    ).toEqual([TOKEN, stale]);
  });

  test('a 401 reaches the agent and marks the source', async () => {
    expect(textOf(await request({ path: 'me' }))).toBe('HTTP 401 Unauthorized\n\nexpired');
    expect((await sluice.owner.run(showSource, { slug: 'shop' })).connectionStatus).toBe('needs_auth');
  });

  test('neither a redirect nor an edit takes a credential to another origin', async () => {
    for (const slug of ['shop', 'keyed'])
      expect(textOf(await request({ path: 'away?a=1' }, slug))).toBe('"elsewhere"');
    const config = { type: 'api', api: { baseUrl: other.origin, authType: 'query' } };
    await sluice.owner.run(updateSource, { slug: 'keyed', config });
    await refused(request({ path: 'items' }, 'keyed'), 'needs_auth');
    expect(other.seen.map(({ url }) => url)).toEqual(['/file?a=1', '/file?a=1']);
    expect(JSON.stringify(other.seen)).not.toContain(CORE);
  });

  test('a proposed API is contacted only once it is trusted', async () => {
    await operator.call('add_source', { slug: 'proposed', baseUrl: api.origin });
    await operator.call('test_source', { slug: 'proposed' });
    expect(sent()).toEqual([]);
    await sluice.succeed('source trust proposed --yes');
    await request({ path: 'items' }, 'proposed');
    expect(sent()).toEqual(['GET /', 'GET /items']);
  });

  test('no file or log holds a credential', async () => {
    const texts = { ...(await readStored(sluice)), printed: sluice.printed };
    expect(
      Object.keys(texts).filter((name) => texts[name].includes(CORE) || texts[name].includes(valid)),
    ).toEqual([]);
  });
});
