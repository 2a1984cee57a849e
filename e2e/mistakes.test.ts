import { createServer } from 'node:net';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { listKeys, showSource } from '@sluice/contracts';
import { freePort, listenOnLoopback, onCleanUp } from '@sluice/testing';
import {
  inBothModes,
  localSource,
  newCertificate,
  openSession,
  remoteSource,
  Sluice,
} from './harness/index.ts';

const STACK_FRAME = /^\s+at .*:\d+/m;

function expectFailure({ code, stdout, stderr }, cause) {
  expect(stdout + stderr).toMatch(cause);
  expect(stdout + stderr).not.toMatch(STACK_FRAME);
  expect(code).toBeGreaterThan(0);
}

const BROKEN_SOURCES = {
  untrusted: [
    'tls',
    /certificate[^]*NODE_EXTRA_CA_CERTS/,
    async () => remoteSource({ tls: await newCertificate('stranger') }),
  ],
  overloaded: ['http', /503/, () => remoteSource({ status: 503 })],
  locked: ['auth', /401/, () => remoteSource({ status: 401 })],
  closed: [
    'network',
    /refused/i,
    async () => ({ mcp: { transport: 'http', url: `http://127.0.0.1:${await freePort()}/mcp` } }),
  ],
  crashing: ['exit', /The database is locked/, () => localSource({ crashesWith: 'The database is locked' })],
  absent: ['spawn', /no-such-program/, () => ({ mcp: { transport: 'stdio', command: 'no-such-program' } })],
  mute: ['timeout', /1,?500 ms|1\.5 s/, () => remoteSource({ silent: true }), { startupTimeoutMs: 1500 }],
};

inBothModes((sluice) => {
  const state = () =>
    Promise.all([
      sluice.owner.slugs(),
      sluice.owner.run(showSource, { slug: 'taken' }),
      sluice.owner.all(listKeys),
    ]);

  let untouched;

  beforeAll(async () => {
    untouched = await remoteSource({ tls: true });
    await sluice.owner.add('taken', localSource());
  });

  describe('a mistake names its cause and changes nothing', () => {
    test.each([
      ['mcp add new --urll URL', /--urll/],
      ['mcp add new --url not-an-address', /http:\/\/ or https:\/\//],
      ['mcp add new --tool-timeout 5 -- node', /timeout.*100/i],
      ['mcp add new --url URL --bearer-env UNSET_VARIABLE', /UNSET_VARIABLE/],
      ['mcp add Not_A_Slug -- node', /lower-case/],
      ['mcp add taken -- node', /taken.*(exists|already)|already.*taken/],
      ['mcp remove missing', /missing/],
      ['key create claude --role boss', /boss[^]*operator|operator[^]*boss/],
      ['key create claude --expires soon', /soon/],
      ['key create claude --source missing', /missing/],
      ['call taken__echo {oops', /JSON/],
    ])('sluice %s', async (command, cause) => {
      const before = await state();
      expectFailure(await sluice.cli(command.replace('URL', untouched.url)), cause);
      expect(untouched.seen()).toEqual([]);
      expect(await state()).toEqual(before);
    });

    test.each([
      ['broken JSON', { body: '{"agent":' }, 400, 'invalid_json', /JSON/],
      ['a missing field', { body: {} }, 400, 'invalid_input', /agent/],
      ['an unknown field', { body: { agent: 'claude', rol: 'reader' } }, 400, 'invalid_input', /rol/],
      ['a list', { body: [] }, 400, 'invalid_input', /object/],
      [
        'a form',
        { body: 'agent=claude', headers: { 'content-type': 'application/x-www-form-urlencoded' } },
        415,
        'unsupported_media_type',
        /json/i,
      ],
      ['another method', { method: 'PUT', body: {} }, 404, 'route_not_found', /PUT|route/],
    ])('a REST request with %s', async (_what, request, status, code, cause) => {
      const before = await state();
      const reply = await sluice.http('/api/v1/workspaces/default/keys', {
        token: sluice.owner.token,
        ...request,
      });
      expect(reply.json).toMatchObject({ status, code, detail: expect.stringMatching(cause) });
      expect(reply).toMatchObject({
        status,
        headers: { 'content-type': expect.stringContaining('application/problem+json') },
      });
      expect(await state()).toEqual(before);
    });

    test.each([
      ['broken JSON', '{"jsonrpc":', -32_700],
      ['no method', { jsonrpc: '2.0', id: 1 }, -32_600],
      ['an unknown method', { jsonrpc: '2.0', id: 1, method: 'tools/dance' }, -32_601],
      ['no tool name', { jsonrpc: '2.0', id: 1, method: 'tools/call', params: {} }, -32_602],
    ])('an MCP message with %s', async (_what, body, code) => {
      const post = await openSession(await sluice.owner.agent('clumsy'));
      expect((await post(body)).json.error.code).toBe(code);
      expect((await post({ jsonrpc: '2.0', id: 2, method: 'ping' })).json).toMatchObject({
        id: 2,
        result: {},
      });
    });

    /** With a home of its own. A gateway that joins a team needs only its broker. */
    const unstarted = () => new Sluice(sluice.mode, sluice.team?.settingsOf('gateway'));

    test('a start on a port that is taken', async () => {
      const holder = createServer();
      const port = String(await listenOnLoopback(holder));
      onCleanUp(() => holder.close());
      const other = unstarted();
      expectFailure(await other.spawnServer(['--port', port]).ended(), new RegExp(`${port}[^]*--port`));
      expectFailure(await other.cli('mcp list'), /sluice start/);
    });

    test.each([
      [['--port', 'eighty'], {}, /eighty/],
      [['--port', '0', '--public-url', 'nonsense'], {}, /public-url/],
      [['--port', '0'], { SLUICE_CALLS_PER_MINUTE: 'many' }, /SLUICE_CALLS_PER_MINUTE/],
    ])('a start with %j and %j', async (flags, env, cause) => {
      expectFailure(await unstarted().spawnServer(flags, env).ended(), cause);
    });

    // The members of a team share a home.
    if (sluice.mode !== 'team') {
      test('a second start in the same home', async () => {
        expectFailure(await sluice.spawnServer(['--port', '0']).ended(), /already/);
        expect(await sluice.succeed('call taken__echo')).toContain('structured');
      });
    }
  });

  test.each(Object.keys(BROKEN_SOURCES))(
    'a source that is %s is kept, and doctor gives the cause and a next step',
    async (slug) => {
      const [cause, words, create, options] = BROKEN_SOURCES[slug];
      const { connectionStatus, diagnosis } = await sluice.owner.add(slug, await create(), options);
      expect({ connectionStatus, cause: diagnosis.cause }).toEqual({
        connectionStatus: cause === 'auth' ? 'needs_auth' : 'failed',
        cause,
      });
      const report = await sluice.cli(`mcp doctor ${slug}`);
      expectFailure(report, words);
      expect(report.stdout).toContain(diagnosis.nextStep);
    },
  );
});
