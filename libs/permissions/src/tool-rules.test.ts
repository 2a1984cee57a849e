import { exactPattern } from '@sluice/contracts';
import fc from 'fast-check';
import { exposedNames } from './exposed-names.ts';
import { ruleTools } from './tool-rules.ts';

const READ_ONLY = { readOnlyHint: true };
const LONG_NAME = 'add_pull_request_review_comment_to_pending_review';
const WRITES = { readOnlyHint: false };

function rulingOf(rules, tool, { others = [], ...source } = {}) {
  const tools = [tool, ...others].map((each) => (typeof each === 'string' ? { name: each } : each));
  return ruleTools({ slug: 'tracker', labelsTrusted: false, ...source }, rules, tools)[0].ruling;
}

const classOf = (pattern, tool, source) => rulingOf({ allowedMcpPatterns: [pattern] }, tool, source).class;
const blocks = (pattern, tool) => rulingOf({ blockedTools: [pattern] }, tool).blockedBy === pattern;
const labelled = (name, annotations) => ({ name, annotations });

describe('the pattern table', () => {
  test.each([
    ['get', 'get_issue', {}, 'read'],
    ['get', 'getIssue', {}, 'read'],
    ['get', 'GetIssue', {}, 'read'],
    ['get', 'jira_get_issue', { slug: 'jira' }, 'read'],
    ['get', 'get_workflow_run', {}, 'read'],
    ['list', 'list_issues', {}, 'read'],
    ['list', labelled('issues.list', READ_ONLY), {}, 'read'],
    ['search', 'search', {}, 'read'],
    ['search', 'search-web', {}, 'read'],
    ['send_message', 'send_message', {}, 'allowed'],
    ['^list_', 'list_issues', {}, 'read'],
    ['^mcp__linear__list', 'list_issues', { slug: 'linear' }, 'read'],
  ])('%s allows %j on %j, as %s', (pattern, tool, source, toolClass) => {
    expect(classOf(pattern, tool, source)).toBe(toolClass);
  });

  test.each([
    ['get', 'delete_target'],
    ['get', 'forget'],
    ['get', 'set_budget'],
    ['get', 'get_or_create_user'],
    ['get', 'jira_get_issue'],
    ['list', 'issues.list'],
    ['list', 'add_to_blocklist'],
    ['list', 'create_list'],
    ['list', 'list_remove_item'],
    ['search', 'search_and_replace'],
    ['search', 'frobnicate_saved_search'],
    ['send_message', 'resend_messages'],
    ['^mcp__linear__list', 'list_issues'],
  ])('%s does not allow %s', (pattern, tool) => {
    expect(classOf(pattern, tool)).toBe('action');
  });
});

describe('a one-word pattern', () => {
  test.each([
    ['GET', 'get_issue', {}],
    ['get', 'GET_ISSUE', {}],
    ['get', 'getHTMLPage', {}],
    ['get', 'get_merge_request', {}],
    ['get', 'get_commit', {}],
    ['get', 'get_terms_and_conditions', {}],
    ['list', 'list_merge_requests', {}],
    ['search', 'search_and_fetch', {}],
    ['get', 'GitHub_get_issue', { slug: 'work', provider: 'github' }],
    ['get', 'google_drive_get_file', { slug: 'google-drive' }],
    ['get', 'API-get-user', { others: ['API-post-page'] }],
    ['get', 'get_commit', { others: ['get_user'] }],
    ['search', 'search_web', { slug: 'search' }],
    ['fetch', 'fetch', { slug: 'fetch' }],
    ['list', labelled('commit_list', READ_ONLY), {}],
  ])('%s makes a read of %j on %j', (pattern, tool, source) => {
    expect(classOf(pattern, tool, source)).toBe('read');
  });

  test.each([
    ['get', labelled('get_issue', WRITES), {}],
    ['get', labelled('get_issue', { destructiveHint: true }), {}],
    ['get', labelled('get_or_create_user', READ_ONLY), {}],
    ['list', labelled('delete_list', READ_ONLY), {}],
    ['get', 'getAndDelete2', {}],
    ['get', 'get_build_and_deploy', {}],
    ['find', 'find_or_mint_token', {}],
    ['query', 'query_run', {}],
    ['list', 'delete_list', { others: ['delete_search'] }],
    ['query', 'run_query', { others: ['run_search'] }],
    ['get', 'API-get-user', { others: ['create_page'] }],
    ['search', 'search_delete_index', { slug: 'search' }],
    ['jira', 'jira_delete_issue', { slug: 'jira' }],
  ])('%s does not allow %j on %j', (pattern, tool, source) => {
    expect(classOf(pattern, tool, source)).toBe('action');
  });

  test('that is no reading verb allows a write, which stays a write', () => {
    expect(classOf('create', 'create_issue')).toBe('allowed');
    expect(classOf('translate', 'translate_text', { others: ['translate_page'] })).toBe('allowed');
    expect(classOf('create', 'create_or_delete_issue')).toBe('action');
  });
});

describe('any other pattern', () => {
  test.each([
    ['issues.list', 'issues.list', 'allowed'],
    ['issues.list', 'issues_list', 'action'],
    ['getIssue', 'getIssueAndMore', 'action'],
    ['tracker__send_message', 'send_message', 'allowed'],
    ['^tracker__list', 'list_issues', 'read'],
    ['^get_or_create_user$', 'get_or_create_user', 'allowed'],
    ['^get_issue$', labelled('get_issue', WRITES), 'allowed'],
    ['^whatever$', labelled('whatever', READ_ONLY), 'read'],
    ['get|list', 'delete_target', 'action'],
    ['^list|get', 'delete_target', 'action'],
    ['get_.*', 'budget_delete', 'action'],
    ['get_.*', 'get_issue', 'read'],
    ['_status$', 'build_status', 'allowed'],
    ['(?i)^GET_', 'get_issue', 'read'],
    ['.*track.*', 'delete_issue', 'action'],
    ['^t', 'delete_issue', 'action'],
  ])('%s makes %j %s', (pattern, tool, toolClass) => {
    expect(classOf(pattern, tool)).toBe(toolClass);
  });

  test('an escaped name matches that name and no other', () => {
    const name = fc.string({
      unit: fc.constantFrom(...Array.from('ab_.*+?^$\\[](){}| -é\n')),
      minLength: 1,
      maxLength: 5,
    });
    fc.assert(
      fc.property(name, name, (own, other) => {
        expect(classOf(exactPattern(own), own)).toBe('allowed');
        expect(classOf(exactPattern(own), other)).toBe(own === other ? 'allowed' : 'action');
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  test('an expression that would make a backtracking engine hang just does not match', () => {
    expect(classOf('^(a+)+$', `${'a'.repeat(200)}!`)).toBe('action');
  });
});

describe('a block', () => {
  test.each([
    ['delete', 'bulkDeleteItems', true],
    ['delete', labelled('items.delete', WRITES), true],
    ['set', 'list_assets', false],
    ['get_issue', 'get_issue', true],
    ['get_issue', 'get_issue_comments', false],
    ['mcp__tracker__get_issue', 'get_issue', true],
    ['Write_File', 'write_file', true],
    ['tracker__items_purge', 'items.purge', true],
    ['other__items_purge', 'items.purge', false],
    [exposedNames('tracker', [LONG_NAME])[0], LONG_NAME, true],
    ['secret|token', 'get_tokens', true],
    ['^admin', 'get_admin', false],
  ])('%s on %j: %s', (pattern, tool, expected) => {
    expect(blocks(pattern, tool)).toBe(expected);
  });
});

test.each([
  [{ readOnlyHint: true, openWorldHint: false }, 'read', 'read'],
  [{ readOnlyHint: false, openWorldHint: false }, 'edit', 'allowed'],
  [{ openWorldHint: false }, 'edit', 'allowed'],
  [{ readOnlyHint: true }, 'action', 'read'],
  [{ readOnlyHint: 'true', openWorldHint: 0 }, 'action', 'allowed'],
  [undefined, 'action', 'allowed'],
])('a local tool labelled %j is %s, and %s once it is allowed', (annotations, plain, allowed) => {
  const tool = labelled('work', annotations);
  expect(rulingOf({}, tool, { labelsTrusted: true }).class).toBe(plain);
  expect(classOf({ pattern: '^work$' }, tool, { labelsTrusted: true })).toBe(allowed);
  expect(rulingOf({}, tool).class).toBe('action');
});
