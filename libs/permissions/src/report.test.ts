import { exactPattern } from '@sluice/contracts';
import { checkRules } from './check-rules.ts';
import { reportOn } from './report.ts';

const source = { slug: 'tracker', labelsTrusted: false };
const named = (...names) => names.map((name) => ({ name }));

test.each([
  ['get_issue', undefined, true],
  ['tracker.listIssues', undefined, true],
  ['directory_tree', { readOnlyHint: true }, true],
  ['query_database', { readOnlyHint: true }, true],
  ['query_database', undefined, false],
  ['get_issue', { readOnlyHint: false }, false],
  ['get_issue', { destructiveHint: true }, false],
  ['get_or_create_user', undefined, false],
  ['delete_everything', { readOnlyHint: true }, false],
  ['issues.list', undefined, false],
  ['check_in', undefined, false],
])('%s labelled %j is suggested: %s', (name, annotations, expected) => {
  expect(reportOn(source, {}, [{ name, annotations }]).suggestedReads).toEqual(expected ? [name] : []);
});

test('what runs already, or is blocked, is not suggested', () => {
  const rules = { allowedMcpPatterns: ['list'], blockedTools: ['secret'] };
  const local = { name: 'get_file', annotations: { readOnlyHint: true, openWorldHint: false } };
  const tools = [local, ...named('list_issues', 'get_secret', 'get_issue')];
  expect(reportOn({ ...source, labelsTrusted: true }, rules, tools).suggestedReads).toEqual(['get_issue']);
});

test('near misses, patterns that match nothing and unused keys are named', () => {
  const rules = {
    version: 1,
    allowedMcpPatterns: ['get', { pattern: 'list' }, '^get_issue$'],
    blockedTools: ['dlete'],
    allowedBashPatterns: ['^ls'],
  };
  const tools = named('get_issue', 'delete_target', 'get_or_create_user', 'issues.list', 'close_issue');
  expect(reportOn(source, rules, tools)).toMatchObject({
    nearMisses: [
      { tool: 'delete_target', pattern: 'get', reason: '"get" is only part of a word' },
      { tool: 'get_or_create_user', pattern: 'get', reason: expect.stringContaining('"create"') },
      { tool: 'issues.list', pattern: 'list', reason: expect.stringContaining('not labelled read-only') },
    ],
    unmatchedPatterns: ['list', 'dlete'],
    unusedKeys: ['version', 'allowedBashPatterns'],
  });
});

test('all the reads of the largest source can be accepted', () => {
  const tools = named(...Array.from({ length: 10_000 }, (_, at) => `get.thing_${at}`));
  const rules = { allowedMcpPatterns: reportOn(source, {}, tools).suggestedReads.map(exactPattern) };
  checkRules(rules);
  const report = reportOn(source, rules, tools);
  expect(report.tools.filter((tool) => tool.class === 'read')).toHaveLength(10_000);
  expect(report.suggestedReads).toEqual([]);
});
