import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, expect, test } from '@jest/globals';
import {
  createInvitation,
  createWorkspace,
  libraryListing,
  mcpToolOf,
  OPERATIONS,
  showConsent,
  showReview,
  showSource,
} from '@sluice/contracts';
import { cleanUp, temporaryFolder } from '@sluice/testing';
import {
  Actor,
  askingTools,
  connect,
  hold,
  inBothModes,
  localSource,
  openSession,
  printedSetupLink,
  projectFile,
  SignInProvider,
  Sluice,
  toolCall,
  webhookReceiver,
} from './harness/index.ts';
import { consentIdOf, OAuthClient } from './harness/oauth-client.ts';
import { ssoProvider } from './harness/sso-provider.ts';
import {
  exampleInputs,
  OAUTH_EXAMPLES,
  PEOPLE_EXAMPLES,
  REVIEW_EXAMPLES,
  SIGN_IN_EXAMPLES,
} from './operation-examples.ts';

const CONSOLE_PATHS = [
  '/',
  '/setup',
  '/invite',
  '/reset',
  '/sign-in',
  '/sso',
  '/consent/any',
  '/w/default/approvals',
];
const DISCOVERY_PATHS = [
  'authorization-server',
  'protected-resource',
  'protected-resource/mcp',
  'protected-resource/mcp/echo',
].map((name) => `/.well-known/oauth-${name}`);
const PUBLIC_PATHS = [
  '/sign-ins/client.json',
  '/healthz',
  '/readyz',
  '/openapi.json',
  '/llms.txt',
  ...DISCOVERY_PATHS,
  ...CONSOLE_PATHS,
];
/** Public routes as they are registered, where a plain GET of that text is no example. */
const PUBLIC_PATTERNS = [
  '/sign-ins/start',
  '/sign-ins/callback',
  '/w/*',
  '/consent/:id',
  '/assets/:name',
  '/.well-known/oauth-protected-resource/mcp/:slug',
  '/authorize',
  '/token',
  '/register',
  '/revoke',
];
const PUBLIC_OPERATIONS = [
  'accept_invitation',
  'create_session',
  'finish_sso',
  'look_up_link',
  'reset_password',
  'set_up_owner',
  'show_sign_in_options',
  'start_sso',
];
const MCP_ROUTES = ['/mcp', '/mcp/echo'].flatMap((path) =>
  ['POST', 'GET', 'DELETE'].map((method) => ({ method, path })),
);

const routeOf = ({ method, path }) => ({
  method,
  path: path.replace(':workspace', 'default').replace(/:\w+/g, 'echo'),
});
const API_ROUTES = OPERATIONS.map(routeOf);
const GUARDED_ROUTES = OPERATIONS.filter(({ name }) => !PUBLIC_OPERATIONS.includes(name)).map(routeOf);

test('the server registers no public route that is missing from the pinned lists', async () => {
  const file = join(temporaryFolder(), 'routes');
  const noting = pathToFileURL(projectFile('e2e/fixtures/note-routes.js'));
  const sluice = new Sluice('embedded', { NODE_OPTIONS: `--import=${noting.href}`, ROUTES_FILE: file });
  try {
    await sluice.start();
    const open = new Set(readFileSync(file, 'utf8').match(/(?<=^public ).+/gm));
    const operations = OPERATIONS.filter(({ name }) => PUBLIC_OPERATIONS.includes(name));
    const pinned = [...PUBLIC_PATHS, ...PUBLIC_PATTERNS, ...operations.map(({ path }) => path)];
    expect(open).toContain('/healthz');
    expect([...open].filter((path) => !pinned.includes(path))).toEqual([]);
  } finally {
    await cleanUp();
  }
});

inBothModes((sluice) => {
  let agent, source;

  const statusesOf = (routes, { body: content = {}, ...options } = {}) =>
    Promise.all(
      routes.map(async ({ method, path }) => {
        const body = method === 'POST' || method === 'PUT' ? content : undefined;
        return { method, path, status: (await sluice.http(path, { method, body, ...options })).status };
      }),
    );
  const all = (routes, status) => routes.map((route) => ({ ...route, status }));

  beforeAll(async () => {
    source = localSource();
    await sluice.owner.add('echo', source);
    agent = await sluice.owner.agent('worker', { role: 'operator' });
  });

  test('the OpenAPI document has exactly the declared operations, each with its access', async () => {
    const { paths, servers } = (await sluice.http('/openapi.json')).json;
    const documented = Object.entries(paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, entry]) =>
        [entry.operationId, method.toUpperCase(), path.replace(/\{(\w+)\}/g, ':$1'), entry['x-access']].join(
          ' ',
        ),
      ),
    );
    expect(documented.sort()).toEqual(
      OPERATIONS.map(({ name, method, path, access }) => [name, method, path, access].join(' ')).sort(),
    );
    expect(servers).toEqual([{ url: sluice.url }]);
  });

  test('every operation has an example', () => {
    expect(
      Object.keys({
        ...exampleInputs(),
        ...PEOPLE_EXAMPLES,
        ...OAUTH_EXAMPLES,
        ...REVIEW_EXAMPLES,
        ...SIGN_IN_EXAMPLES,
      }).sort(),
    ).toEqual(OPERATIONS.map(({ name }) => name).sort());
  });

  test('every operation of a review answers with just the fields that it declares', async () => {
    const [slug, proposed] = ['proposed', localSource({ tools: [], env: { KEY: '${secret:KEY}' } })];
    await agent.add(slug, proposed);
    for (const [name, inputFor] of Object.entries(REVIEW_EXAMPLES)) {
      if (name === 'update_source') proposed.rescript({ tools: [{ name: 'fresh' }] });
      const known = await Promise.all(
        [showSource, showReview].map((show) => sluice.owner.run(show, { slug })),
      );
      const operation = OPERATIONS.find((candidate) => candidate.name === name);
      const reply = await sluice.owner.run(operation, inputFor(Object.assign(...known)));
      expect({ name, reply }).toEqual({ name, reply: operation.output.parse(reply) });
    }
    await sluice.succeed(`source remove ${slug}`);
  });

  test('every operation answers on its route with just the fields that it declares', async () => {
    await sluice.owner.add('asking', localSource({ tools: askingTools('send') }));
    const spare = await sluice.owner.agent('spare');
    const examples = exampleInputs((await sluice.owner.agent('revoked')).keyId, {
      approvals: [await hold(spare, 'asking__send', { n: 1 }), await hold(spare, 'asking__send', { n: 2 })],
      webhook: (await webhookReceiver()).url,
    });
    for (const [name, input] of Object.entries(examples)) {
      const operation = OPERATIONS.find((candidate) => candidate.name === name);
      const reply = await (name === 'wait_for_approval' ? spare : sluice.owner).run(operation, input);
      expect({ name, reply }).toEqual({ name, reply: operation.output.parse(reply) });
    }
    await sluice.succeed('source remove asking');
  });

  test('so does every operation for signing in to a source', async () => {
    const known = { slug: 'accounts', provider: await SignInProvider.start() };
    await sluice.owner.add(known.slug, { mcp: { url: known.provider.url } });
    for (const [name, inputFrom] of Object.entries(SIGN_IN_EXAMPLES)) {
      const operation = OPERATIONS.find((candidate) => candidate.name === name);
      const reply = await sluice.owner.run(operation, inputFrom(known));
      expect({ name, reply }).toEqual({ name, reply: operation.output.parse(reply) });
      Object.assign(known, reply);
    }
    await sluice.succeed(`source remove ${known.slug}`);
  });

  test('so does every operation for people', async () => {
    const fresh = new Sluice(sluice.mode);
    await fresh.start();
    let admin = fresh.owner;
    await admin.run(createWorkspace, { slug: 'sample' });
    const known = {
      link: await printedSetupLink(fresh),
      spareInvitation: (await admin.run(createInvitation, {})).id,
    };
    for (const [name, inputFrom] of Object.entries(PEOPLE_EXAMPLES)) {
      const operation = OPERATIONS.find((candidate) => candidate.name === name);
      const reply = await admin
        .in(name === 'add_member' ? 'sample' : 'default')
        .run(operation, inputFrom(known));
      expect({ name, reply }).toEqual({ name, reply: operation.output.parse(reply) });
      Object.assign(known, reply);
      if (name === 'create_session') admin = new Actor(fresh, reply.token);
    }
    await fresh.stop();
  });

  test('so does every operation for OAuth clients and single sign-on', async () => {
    const link = (await OAuthClient.register(sluice)).authorizeUrl();
    const requests = [await consentIdOf(link), await consentIdOf(link)];
    const { csrfToken: spareCsrfToken } = await sluice.owner.run(showConsent, { id: requests[1] });
    const known = { requests, spareCsrfToken, sso: await ssoProvider(sluice) };
    for (const [name, inputFrom] of Object.entries(OAUTH_EXAMPLES)) {
      const operation = OPERATIONS.find((candidate) => candidate.name === name);
      const reply = await sluice.owner.run(operation, await inputFrom(known));
      expect({ name, reply }).toEqual({ name, reply: operation.output.parse(reply) });
      Object.assign(known, reply);
    }
  });

  test('the built-in MCP tools are the operations that are declared as listed', async () => {
    const { tools } = await (await connect(agent)).sdk.listTools();
    expect(tools.filter(({ name }) => !name.includes('__'))).toEqual([
      ...OPERATIONS.filter(({ listed }) => listed).map(mcpToolOf),
      expect.objectContaining({ name: 'list_libraries' }),
      ...libraryListing().tools,
    ]);
  });

  test("an agent's operations answer alike over MCP and REST", async () => {
    const client = await connect(agent);
    const reads = OPERATIONS.filter(({ access, method }) => access === 'agent' && method === 'GET');
    expect(reads.length).toBeGreaterThan(0);
    for (const operation of reads) {
      const input = operation.pathFields.includes('slug')
        ? { slug: 'echo' }
        : exampleInputs()[operation.name];
      const { structuredContent } = await client.call('call_tool', {
        name: operation.name,
        arguments: input,
      });
      expect(structuredContent).toEqual(await agent.run(operation, input));
    }
  });

  test("a person's operations are closed to an agent on both surfaces", async () => {
    const post = await openSession(agent);
    const examples = exampleInputs(agent.keyId);
    for (const operation of OPERATIONS.filter(({ access }) => access === 'member' || access === 'admin')) {
      const { name } = operation;
      await expect(agent.run(operation, examples[name] ?? {})).rejects.toMatchObject({
        mapping: { status: 403 },
      });
      const { result, error } = (await post(toolCall('call_tool', { name, arguments: examples[name] }))).json;
      expect({ name, refused: Boolean(error ?? result.isError) }).toEqual({ name, refused: true });
    }
    expect(await agent.slugs()).toEqual(['echo', 'library']);
  });

  test("a person's token is refused at the MCP addresses", async () => {
    const request = { token: sluice.owner.token, body: toolCall('echo__echo') };
    expect(await statusesOf(MCP_ROUTES, request)).toEqual(all(MCP_ROUTES, 403));
  });

  test('the public routes need no credential', async () => {
    const routes = PUBLIC_PATHS.map((path) => ({ method: 'GET', path }));
    expect(await statusesOf(routes)).toEqual(all(routes, 200));
  });

  test.each([
    ['no credential', () => undefined],
    [
      'a key with one character changed',
      () => agent.token.slice(0, -1) + (agent.token.endsWith('a') ? 'b' : 'a'),
    ],
  ])('every other route refuses %s', async (_what, token) => {
    const routes = [...GUARDED_ROUTES, ...MCP_ROUTES];
    expect(await statusesOf(routes, { token: token() })).toEqual(all(routes, 401));
    expect((await sluice.http('/mcp', { body: {}, token: token() })).headers['www-authenticate']).toMatch(
      /^Bearer/,
    );
  });

  test("two installs refuse each other's credentials", async () => {
    const other = new Sluice('embedded');
    await other.start();
    const theirs = [other.owner, await other.owner.agent('worker')];
    const statusAt = async (install, { token }) => (await install.http('/api/v1/me', { token })).status;
    for (const actor of theirs)
      expect([await statusAt(other, actor), await statusAt(sluice, actor)]).toEqual([200, 401]);
    for (const actor of [sluice.owner, agent])
      expect([await statusAt(other, actor), await statusAt(sluice, actor)]).toEqual([401, 200]);
    await other.stop();
  });

  test.each([
    [{ host: 'elsewhere.example' }],
    [{ host: '127.0.0.1.elsewhere.example' }],
    [{ origin: 'https://elsewhere.example' }],
    [{ origin: 'null' }],
  ])('a request with %j is refused, whatever its credential', async (headers) => {
    const routes = [...API_ROUTES, ...MCP_ROUTES];
    for (const { token } of [agent, sluice.owner])
      expect(await statusesOf(routes, { token, headers })).toEqual(all(routes, 403));
    expect(source.calls()).toEqual([]);
  });

  test('its own origin, and localhost as its name, are accepted', async () => {
    for (const headers of [{ origin: sluice.url }, { host: `localhost:${new URL(sluice.url).port}` }]) {
      expect((await sluice.http('/api/v1/me', { token: agent.token, headers })).status).toBe(200);
    }
  });
});
