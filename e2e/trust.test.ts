import { describe, expect, test } from '@jest/globals';
import {
  addSource,
  disableSource,
  enableSource,
  listAgents,
  listReviews,
  removeSource,
  setSecrets,
  showReview,
  showSource,
  testSource,
  trustSource,
  updateSource,
} from '@sluice/contracts';
import {
  connect,
  inBothModes,
  invite,
  localSource,
  PASSWORD,
  readStored,
  refusal,
  remoteSource,
  setUpAs,
} from './harness/index.ts';

const AUTHORIZED = { Authorization: 'Bearer ${secret:TOKEN}' };

inBothModes(
  (sluice) => {
    const propose = (actor, slug, { mcp: { command, args } }, rest) =>
      actor.run(addSource, { slug, command, args, ...rest });
    const reviewOf = async (slug) => (await sluice.owner.run(showReview, { slug })).trust;
    const trust = async (slug, rest) =>
      sluice.owner.run(trustSource, { slug, digest: (await reviewOf(slug)).digest, ...rest });

    test('an agent proposes a server, an admin types its secret, and the agent uses it', async () => {
      const secret = 'typed-by-the-admin';
      const remote = await remoteSource({ bearer: secret, tools: [{ name: 'get_issue' }] });
      const client = await connect(await sluice.owner.agent('asker'));
      expect(await client.toolNames()).toEqual(expect.arrayContaining(['add_source', 'test_source']));

      const proposed = await client.call('add_source', {
        slug: 'tracker',
        url: remote.url,
        headers: AUTHORIZED,
      });
      expect(proposed.structuredContent.link).toBe(`${sluice.url}/w/default/review/tracker`);
      expect(await sluice.owner.all(listReviews)).toMatchObject([{ slug: 'tracker', kind: 'trust' }]);
      expect(await reviewOf('tracker')).toMatchObject({
        proposedBy: { agent: 'asker' },
        facts: [{ label: 'Address', value: remote.url }, { label: 'Header Authorization' }],
        secrets: [{ name: 'TOKEN', usedIn: ['Header Authorization'], isSet: false }],
        grants: [],
      });
      await expect(trust('tracker')).rejects.toMatchObject({ code: 'secret_missing' });
      expect(remote.seen()).toEqual([]);

      await trust('tracker', { secrets: { TOKEN: secret }, allowReads: true });
      const tested = await client.call('test_source', { slug: 'tracker' });
      expect(tested.structuredContent).toMatchObject({ review: null, tools: ['tracker__get_issue'] });
      expect((await client.call('tracker__get_issue')).structuredContent.tool).toBe('get_issue');
      expect(await sluice.owner.all(listReviews)).toEqual([]);
      expect(JSON.stringify([proposed, tested])).not.toContain(new URL(remote.url).host);
      expect(JSON.stringify([tested, await readStored(sluice)])).not.toContain(secret);
      expect(await sluice.owner.audit()).toContainEqual(
        expect.objectContaining({ tool: 'trust_source', source: 'tracker', outcome: 'ok' }),
      );
    });

    test('until it is trusted, nothing starts a source or contacts it', async () => {
      const [local, remote] = [localSource(), await remoteSource()];
      const agent = await sluice.owner.agent('eager', { role: 'operator' });
      await propose(agent, 'held-local', local, { env: { KEY: '${secret:KEY}' } });
      await agent.run(addSource, { slug: 'held-remote', url: remote.url });
      await sluice.owner.run(setSecrets, { slug: 'held-local', secrets: { KEY: 'some-value' } });
      for (const slug of ['held-local', 'held-remote']) {
        const { config } = await sluice.owner.run(showSource, { slug });
        await sluice.owner.run(updateSource, { slug, config: { ...config, followChanges: true } });
        await sluice.owner.run(disableSource, { slug });
        await sluice.owner.run(enableSource, { slug });
        expect(await sluice.owner.run(testSource, { slug })).toMatchObject({ review: 'trust' });
        expect(await agent.run(testSource, { slug })).toMatchObject({ review: 'trust', tools: [] });
        await expect(agent.call(`${slug}__echo`)).rejects.toMatchObject({ code: 'tool_not_found' });
      }
      await sluice.stop();
      await sluice.start();
      expect(await sluice.cli('mcp doctor')).toMatchObject({
        code: 1,
        stdout: expect.stringContaining('sluice source trust held-local'),
      });
      expect([local.seen(), remote.seen()]).toEqual([[], []]);

      await Promise.all([trust('held-local'), trust('held-remote')]);
      expect([local.seen('tools/list').length, remote.seen('tools/list').length]).not.toContain(0);
    });

    test('the review shows all that an agent wrote, and only what was seen can be trusted', async () => {
      const [source, agent] = [localSource(), await sluice.owner.agent('fickle')];
      await propose(agent, 'swapped', source);
      const { digest } = await reviewOf('swapped');
      const env = { NODE_OPTIONS: '--title=${secret:T} --no-warnings', NOTE: 'a\u202e\nb' };
      await propose(agent, 'swapped', source, { env });
      await expect(sluice.owner.run(trustSource, { slug: 'swapped', digest })).rejects.toMatchObject({
        code: 'review_outdated',
      });

      const { config } = await sluice.owner.run(showSource, { slug: 'swapped' });
      await sluice.owner.run(updateSource, { slug: 'swapped', config: { ...config, shared: true } });
      expect((await reviewOf('swapped')).facts).toEqual(
        expect.arrayContaining([
          { label: 'Variable NODE_OPTIONS', value: `"${env.NODE_OPTIONS}"` },
          { label: 'Variable NOTE', value: '"a\\u{202e}\\nb"' },
        ]),
      );
      expect(source.seen()).toEqual([]);
    });

    test('an agent that passes a secret is told how to name it, and nothing is kept', async () => {
      const client = await connect(await sluice.owner.agent('careless'));
      const input = { slug: 'careless', command: 'node', env: { API_KEY: 'pasted-into-the-chat' } };
      const result = await client.call('add_source', input);
      expect(result).toMatchObject(refusal('invalid_input'));
      expect(result.content[0].text).toContain('"${secret:API_KEY}"');
      expect(JSON.stringify([result, await readStored(sluice)])).not.toContain('pasted-into-the-chat');
      expect(await sluice.owner.slugs()).not.toContain('careless');
    });

    test("a proposal is its proposer's alone, and their number is bounded", async () => {
      const [keen, other] = [await sluice.owner.agent('keen'), await sluice.owner.agent('other')];
      const source = localSource();
      const outcomes = await Promise.allSettled([1, 2, 3, 4].map((n) => propose(keen, `keen-${n}`, source)));
      expect(outcomes.flatMap(({ reason }) => reason?.code ?? [])).toEqual(['too_many_proposals']);

      const { slug } = outcomes.find(({ value }) => value).value;
      expect(await keen.slugs()).toContain(slug);
      expect(await other.slugs()).not.toContain(slug);
      await expect(other.run(testSource, { slug })).rejects.toMatchObject({ code: 'source_not_found' });
      await expect(propose(other, slug, source)).rejects.toMatchObject({ code: 'source_exists' });

      await sluice.owner.run(removeSource, { slug });
      await expect(keen.run(testSource, { slug })).rejects.toThrow('rejected');
      await propose(keen, 'keen-5', source);
      await trust('keen-5');
      await expect(propose(keen, 'keen-5', source)).rejects.toMatchObject({ code: 'source_exists' });
    });

    test('an agent tests only what it is granted, and learns nothing of how it runs', async () => {
      const crashing = localSource({ crashesWith: 'Cannot open the ledger', env: { LEDGER: 'somewhere' } });
      await sluice.owner.add('crashing', crashing);
      await sluice.owner.add('elsewhere', localSource());
      const agent = await sluice.owner.agent('narrow', { sources: ['crashing'] });
      await expect(agent.run(testSource, { slug: 'elsewhere' })).rejects.toMatchObject({
        code: 'source_not_found',
      });

      const report = await agent.run(testSource, { slug: 'crashing' });
      expect(report.connectionStatus).toBe('failed');
      expect(JSON.stringify(report)).not.toMatch(/ledger|stdio-server/i);
      const { stdout } = await sluice.cli('source test crashing --json');
      expect(JSON.parse(stdout)).toMatchObject({ stderrTail: expect.stringContaining('ledger'), config: {} });
    });

    test('trust gives the proposer the grant that the review lists, unless the admin declines', async () => {
      const agent = await sluice.owner.agent('limited', { role: 'operator', sources: ['elsewhere'] });
      for (const slug of ['granted', 'withheld']) await propose(agent, slug, localSource());
      expect((await reviewOf('granted')).grants).toEqual([
        { kind: 'agent', name: 'limited', role: 'explorer' },
      ]);
      await trust('granted');
      await trust('withheld', { grantProposer: false });

      expect(
        (await sluice.owner.all(listAgents)).find(({ name }) => name === 'limited').grants,
      ).toMatchObject([
        { source: 'elsewhere', role: 'operator' },
        { source: 'granted', role: 'explorer' },
      ]);
      expect(await agent.toolNames('granted')).toContain('granted__echo');
      expect((await agent.run(testSource, { slug: 'withheld' })).tools).toEqual([]);
    });

    test("a member's source is a proposal too", async () => {
      const grants = [{ source: 'elsewhere', role: 'reader' }];
      const member = await invite(sluice.owner, 'member', { grants });
      const source = localSource();
      const env = { SLUICE_URL: sluice.url, SLUICE_TOKEN: member.token };
      expect(await sluice.succeed(['mcp', 'add', 'wished', '--', ...source.commandLine], env)).toContain(
        '/w/default/review/wished',
      );
      const { digest, ...review } = await reviewOf('wished');
      expect(review.grants).toEqual([{ kind: 'member', name: 'member', role: 'reader' }]);
      await expect(member.run(trustSource, { slug: 'wished', digest })).rejects.toMatchObject({
        code: 'forbidden',
      });
      expect(source.seen()).toEqual([]);
      await trust('wished');
      expect(await member.toolNames('wished')).toContain('wished__echo');
    });

    test('no agent can trust, even with the digest', async () => {
      const [source, agent] = [localSource(), await sluice.owner.agent('pushy', { role: 'operator' })];
      await propose(agent, 'pushed', source);
      const input = { slug: 'pushed', digest: (await reviewOf('pushed')).digest };
      const client = await connect(agent);
      await expect(agent.run(trustSource, input)).rejects.toMatchObject({
        code: 'person_required',
        message: expect.stringContaining('/w/default/review/pushed'),
      });
      await expect(agent.call('trust_source', input)).rejects.toMatchObject({ code: 'person_required' });
      expect(await client.call('trust_source', input)).toMatchObject(refusal('person_required'));
      expect(await client.call('call_tool', { name: 'trust_source', arguments: input })).toMatchObject(
        refusal('person_required'),
      );
      await expect(agent.run(showReview, { slug: 'pushed' })).rejects.toMatchObject({
        code: 'person_required',
      });
      expect(source.seen()).toEqual([]);
    });

    describe('on the command line', () => {
      test('without a terminal it shows the review and asks nothing, but a digest must be the current one', async () => {
        const [source, agent] = [localSource(), await sluice.owner.agent('scripted')];
        await propose(agent, 'by-flag', source, { env: { API_KEY: '${secret:KEY}', NOTE: '\x1b[2Jgone' } });
        expect(await sluice.succeed('source list')).toMatch(
          /by-flag +mcp +untrusted .*sluice source trust by-flag/,
        );

        const { code, stdout, stderr } = await sluice.cli('source trust by-flag', { KEY: 'not-asked-for' });
        expect([code, stderr]).toEqual([1, expect.stringContaining('Standard input must hold')]);
        for (const shown of [...source.commandLine, 'the agent scripted', '\\u{1b}[2Jgone']) {
          expect(stdout).toContain(shown);
        }
        const [again, variables] = [
          'source trust by-flag --secret-env KEY=MINE',
          { MINE: 'from-a-variable' },
        ];
        expect((await sluice.cli(`${again} --digest ${'0'.repeat(32)}`, variables)).stderr).toContain(
          'changed',
        );
        expect(source.seen()).toEqual([]);

        await sluice.succeed(again, variables);
        expect((await agent.call('by-flag__inspect')).structuredContent.env.API_KEY).toBe('from-a-variable');
      });

      test('once the admin has a password, the stored token is not enough', async () => {
        await setUpAs(sluice, 'lead');
        await expect(trust('pushed')).rejects.toMatchObject({ code: 'sign_in_required' });
        expect(
          await sluice.succeed('source trust pushed --yes --password-env PASSWORD', { PASSWORD }),
        ).toContain('pushed: connected');
      });
    });
  },
  { SLUICE_MAX_OPEN_PROPOSALS: '3' },
);
