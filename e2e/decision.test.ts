import { expect, test } from '@jest/globals';
import {
  changeMember,
  createWorkspace,
  explain,
  listTools,
  ROLES,
  setAgentGrants,
  setPermissions,
} from '@sluice/contracts';
import fc from 'fast-check';
import { codeOf, connect, inBothModes, invite, localSource, remoteSource } from './harness/index.ts';

const TOOLS = [
  { name: 'get_note', annotations: { readOnlyHint: true, openWorldHint: false } },
  { name: 'edit_note', annotations: { readOnlyHint: false, openWorldHint: false } },
  { name: 'send_message', annotations: {} },
];
const NAMES = TOOLS.map(({ name }) => name);
const SLUGS = ['local', 'remote'];
const VERDICTS = ['hide', 'ask', 'run'];
const CODES = { run: 'ok', ask: 'approval_required', hide: 'tool_not_found' };

const seldom = (arbitrary) =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: 3 }, { arbitrary, weight: 1 });
const role = fc.constantFrom(...ROLES);
const tools = seldom(fc.subarray(NAMES, { minLength: 1 }));
const grants = fc.array(fc.record({ source: fc.constantFrom(null, null, ...SLUGS), role, tools }), {
  minLength: 1,
  maxLength: 3,
});
const rules = fc.record({
  allowedMcpPatterns: fc.subarray(['get', 'send_message', '^edit_']),
  blockedTools: seldom(fc.subarray(['note', 'send'], { minLength: 1, maxLength: 1 })),
});
const situations = fc.record({
  rules: fc.tuple(rules, rules),
  ofOwner: grants,
  ofAgent: grants,
  scope: fc.record({ role: seldom(role), tools }),
});

inBothModes((sluice) => {
  /** For each surface, whether it lists the tool and what becomes of a call. */
  async function surfacesFor(agent, slug) {
    const all = await connect(agent, 'SDK 2.6 at 2026-07-28');
    const alone = await connect(agent, 'SDK 1.32', { path: `/mcp/${slug}` }).catch((error) => {
      if (error.code !== 404) throw error;
    });
    const [atMcp, atRest, atSlug] = await Promise.all([
      all.toolNames(),
      agent.toolNames(),
      alone?.toolNames(),
    ]);
    return async (tool) => {
      const name = `${slug}__${tool}`;
      return {
        mcp: [atMcp.includes(name), await codeOf(all.call(name))],
        callTool: [atMcp.includes(name), await codeOf(all.call('call_tool', { name }))],
        rest: [atRest.includes(name), await codeOf(agent.call(name))],
        slug: alone ? [atSlug.includes(tool), await codeOf(alone.call(tool))] : [false, CODES.hide],
      };
    };
  }

  test('a tool is callable just as it is listed and explained, and never beyond owner or workspace', async () => {
    const { owner: admin } = sluice;
    const sources = { local: localSource({ tools: TOOLS }), remote: await remoteSource({ tools: TOOLS }) };
    for (const slug of SLUGS) await admin.add(slug, sources[slug]);
    await admin.run(createWorkspace, { slug: 'other' });
    const foreign = await remoteSource({ tools: TOOLS });
    for (const slug of ['remote', 'foreign']) {
      await admin.in('other').add(slug, foreign);
      await admin.in('other').run(setPermissions, { slug, rules: { allowedMcpPatterns: ['.*'] } });
    }
    const member = await invite(admin, 'member');
    await member.agent('bot');
    const seen = new Set();

    const holds = async ({ rules: rulesOf, ofOwner, ofAgent, scope }) => {
      for (const [at, slug] of SLUGS.entries()) await admin.run(setPermissions, { slug, rules: rulesOf[at] });
      await admin.run(changeMember, { person: 'member', grants: ofOwner });
      await admin.run(setAgentGrants, { agent: 'bot', grants: ofAgent });
      const agent = await member.agent('bot', scope);
      const ofMember = new Map((await member.all(listTools)).map(({ name, verdict }) => [name, verdict]));

      for (const slug of SLUGS) {
        const tryEverywhere = await surfacesFor(agent, slug);
        for (const tool of NAMES) {
          const name = `${slug}__${tool}`;
          const { verdict } = await admin.run(explain, { agent: 'bot', tool: name, key: agent.keyId });
          const before = sources[slug].calls().length;
          const each = [verdict !== 'hide', CODES[verdict]];
          expect(await tryEverywhere(tool)).toEqual({ mcp: each, callTool: each, rest: each, slug: each });
          expect(sources[slug].calls().slice(before)).toEqual(
            verdict === 'run' ? [tool, tool, tool, tool] : [],
          );
          expect(VERDICTS.indexOf(verdict)).toBeLessThanOrEqual(
            VERDICTS.indexOf(ofMember.get(name) ?? 'hide'),
          );
          seen.add(verdict);
        }
      }
      expect(await codeOf(agent.call('foreign__get_note'))).toBe(CODES.hide);
      expect(await codeOf(agent.in('other').call('remote__get_note'))).toBe('workspace_not_found');
      expect(foreign.calls()).toEqual([]);
    };

    await fc.assert(fc.asyncProperty(situations, holds), { seed: 3, numRuns: 10, endOnFailure: true });
    expect(seen).toEqual(new Set(VERDICTS));
  });
});
