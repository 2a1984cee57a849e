import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import {
  allowReads,
  approveCall,
  explain,
  listApprovals,
  listTools,
  removeSource,
  setPermissions,
  showPermissions,
} from '@sluice/contracts';
import { eventually, temporaryFolder } from '@sluice/testing';
import { codeOf, connect, inBothModes, remoteSource } from './harness/index.ts';

const TOOLS = [
  { name: 'get_issue', annotations: {} },
  { name: 'issues.list', annotations: { readOnlyHint: true } },
  { name: 'get_ticket', annotations: { readOnlyHint: false } },
  { name: 'send_message', annotations: {} },
  { name: 'delete_target', annotations: {} },
];

inBothModes((sluice) => {
  let owner, explorer;

  const json = async (command) => JSON.parse(await sluice.succeed(`${command} --json`));

  async function added(slug, rules) {
    const source = await remoteSource({ tools: TOOLS });
    await owner.add(slug, source);
    if (rules) await owner.run(setPermissions, { slug, rules });
    return source;
  }

  async function classesOf(slug) {
    const tools = (await explorer.all(listTools)).filter(({ source }) => source === slug);
    return Object.fromEntries(tools.map((tool) => [tool.definition.name, tool.class]));
  }

  beforeAll(async () => {
    owner = sluice.owner;
    explorer = await owner.agent('explorer');
  });

  describe('suggested reads', () => {
    test('add shows them, and they ask until one command accepts them', async () => {
      const source = await remoteSource({ tools: TOOLS });
      const printed = await sluice.succeed(`mcp add suggests --url ${source.url}`);
      expect(printed).toMatch(
        /Suggested reads +get_issue, issues\.list\n.*sluice source allow-reads suggests/,
      );
      await expect(explorer.call('suggests__get_issue')).rejects.toMatchObject({ code: 'approval_required' });

      const { rules } = await json('source allow-reads suggests');
      expect(rules).toEqual({ allowedMcpPatterns: ['^get_issue$', '^issues\\.list$'] });
      await eventually(() => explorer.call('suggests__issues_list'));
      expect(source.calls()).toEqual(['issues.list']);
    });

    test('--allow-reads accepts them at once, and nothing that writes', async () => {
      const source = await remoteSource({ tools: TOOLS });
      await sluice.succeed(`mcp add at-once --allow-reads --url ${source.url}`);
      expect(await classesOf('at-once')).toEqual({
        get_issue: 'read',
        'issues.list': 'read',
        get_ticket: 'action',
        send_message: 'action',
        delete_target: 'action',
      });
    });

    test('a person may accept some of them, and nothing else that way', async () => {
      await added('some');
      const view = await owner.run(allowReads, { slug: 'some', tools: ['get_issue', 'delete_target'] });
      expect(view).toMatchObject({ allowedReads: ['get_issue'], suggestedReads: ['issues.list'] });
    });
  });

  describe('rules', () => {
    test('a block reaches an open client, and wins over a rule and any role', async () => {
      const source = await added('blocks', { allowedMcpPatterns: ['.*'] });
      await added('other');
      let notices = 0;
      const operator = await owner.agent('operator', { role: 'operator' });
      const client = await connect(operator, 'SDK 2.6 at 2026-07-28', { onToolsChanged: () => notices++ });
      expect(await client.toolNames()).toContain('blocks__delete_target');
      const before = notices;

      await sluice.succeed('permissions block blocks delete');
      await eventually(() => expect(notices).toBeGreaterThan(before));
      const names = await client.toolNames();
      expect(names).not.toContain('blocks__delete_target');
      expect(names).toContain('other__delete_target');
      for (const caller of [operator, owner]) {
        await expect(caller.call('blocks__delete_target')).rejects.toMatchObject({ code: 'tool_not_found' });
      }
      expect(source.calls()).toEqual([]);

      await sluice.succeed('permissions remove blocks delete');
      await eventually(() => explorer.call('blocks__delete_target'));
    });

    test('a call that was approved does not run once its tool is blocked', async () => {
      const source = await added('late');
      await explorer.call('late__delete_target').catch(() => {});
      const { id } = (await owner.all(listApprovals)).find(({ source: slug }) => slug === 'late');
      await owner.run(approveCall, { id, for: 'always' });
      const asked = { agent: 'explorer', tool: 'late__delete_target' };
      expect(await owner.run(explain, asked)).toMatchObject({
        verdict: 'run',
        rule: expect.stringContaining(id),
      });

      await owner.run(setPermissions, { slug: 'late', rules: { blockedTools: ['delete'] } });
      await eventually(async () => expect((await owner.run(explain, asked)).verdict).toBe('hide'));
      await expect(explorer.call('late__delete_target')).rejects.toMatchObject({ code: 'tool_not_found' });
      expect(await codeOf(explorer.call('wait_for_approval', { id }))).toBe('tool_not_found');
      expect(source.calls()).toEqual([]);
    });

    test('a file is kept whole, and doctor names its near misses and unused keys', async () => {
      await added('filed');
      const rules = {
        allowedMcpPatterns: [{ pattern: 'get', comment: 'Reads' }],
        allowedWritePaths: ['/tmp'],
      };
      const file = join(temporaryFolder(), 'permissions.json');
      writeFileSync(file, `\uFEFF// Ours\r\n${JSON.stringify(rules)}\r\n`);
      await sluice.succeed(['permissions', 'set', 'filed', file]);
      await sluice.succeed('permissions allow filed send_message');
      expect((await json('permissions show filed')).rules).toEqual({
        ...rules,
        allowedMcpPatterns: [...rules.allowedMcpPatterns, 'send_message'],
      });
      expect(await classesOf('filed')).toMatchObject({ get_issue: 'read', send_message: 'allowed' });
      const report = await sluice.succeed('mcp doctor filed');
      expect(report).toContain('delete_target is not allowed by "get"');
      expect(report).toMatch(/Unused keys +allowedWritePaths/);
    });

    test('bad or outdated rules are refused, and the saved ones stand', async () => {
      const rules = { blockedTools: ['delete'] };
      await added('kept', rules);
      const { code, stderr } = await sluice.cli(['permissions', 'allow', 'kept', '^(?!delete)']);
      expect([code, stderr]).toEqual([1, expect.stringContaining('linear time')]);
      await expect(
        owner.run(setPermissions, { slug: 'kept', rules: {}, ifVersion: 'none' }),
      ).rejects.toMatchObject({
        code: 'rules_changed',
      });
      expect((await owner.run(showPermissions, { slug: 'kept' })).rules).toEqual(rules);
    });

    test('an agent cannot change them', async () => {
      await added('guarded');
      const input = { slug: 'guarded', rules: { allowedMcpPatterns: ['.*'] } };
      const refusal = { code: 'person_required' };
      await expect(explorer.run(setPermissions, input)).rejects.toMatchObject(refusal);
      await expect(explorer.call('set_permissions', input)).rejects.toMatchObject(refusal);
      await expect(explorer.call('allow_reads', { slug: 'guarded' })).rejects.toMatchObject(refusal);
      expect((await owner.run(showPermissions, { slug: 'guarded' })).rules).toEqual({});
    });

    test('a recreated slug inherits none', async () => {
      await added('again', { allowedMcpPatterns: ['.*'] });
      await owner.run(removeSource, { slug: 'again' });
      await added('again');
      expect(new Set(Object.values(await classesOf('again')))).toEqual(new Set(['action']));
    });
  });

  describe('grants', () => {
    beforeAll(() => added('narrow', { allowedMcpPatterns: ['get'], blockedTools: ['delete'] }));

    test('explain names the rule that decided', async () => {
      await sluice.succeed('key create bot --source narrow --tool get_issue --tool send_message');
      const { id } = await json('key create bot --role reader');
      expect(await json('explain bot narrow__get_issue')).toMatchObject({
        class: 'read',
        verdict: 'run',
        classRule: expect.stringContaining('"get" in allowedMcpPatterns'),
      });
      for (const [rest, said] of [
        ['narrow__send_message', /asks a person.*The agent bot is explorer on listed tools of narrow/s],
        [`narrow__send_message --key ${id}`, /hidden and refused.*The key's scope is reader/s],
        ['narrow__get_ticket', /hidden and refused.*The agent bot has no grant/s],
        ['narrow__delete_target', /hidden and refused.*"delete" in blockedTools/s],
      ]) {
        expect(await sluice.succeed(`explain bot ${rest}`)).toMatch(said);
      }
    });

    test('a tool list that names no tool on offer is warned of', async () => {
      const { stderr } = await sluice.cli('key create typo --source narrow --tool get_issue --tool get_isue');
      expect(stderr).toMatch(/No such tool is on offer now: get_isue\./);
    });

    test('a path prefix is refused on an MCP source, and on all sources covers none', async () => {
      const { code, stderr } = await sluice.cli('key create pathed --source narrow --path docs');
      expect([code, stderr]).toEqual([1, expect.stringContaining('is an MCP source')]);
      const agent = await owner.agent('pathed', { role: 'operator', path: 'docs' });
      expect([await agent.slugs(), await agent.toolNames('narrow')]).toEqual([['library'], []]);
      await expect(agent.call('narrow__get_issue')).rejects.toMatchObject({ code: 'tool_not_found' });
    });
  });
});
