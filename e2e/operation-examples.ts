import { localSource, PASSWORD, tokenOf } from './harness/index.ts';

const NOTE = { library: 'library', path: '/note.md' };

/** A real input for every operation, in an order in which each succeeds. */
export const exampleInputs = (keyId, { approvals = [], webhook } = {}) => ({
  whoami: {},
  create_workspace: { slug: 'sample' },
  list_workspaces: {},
  set_default_profile: { profile: 'default' },
  list_profiles: {},
  add_source: { slug: 'sample', config: { type: 'mcp', mcp: localSource().mcp } },
  import_source: { slug: 'imported', config: { type: 'mcp', mcp: localSource().mcp } },
  import_client_config: { text: '{"mcpServers":{"pasted":{"command":"node"},"empty":{}}}' },
  list_sources: {},
  show_source: { slug: 'sample' },
  test_source: { slug: 'sample' },
  disable_source: { slug: 'sample' },
  enable_source: { slug: 'sample' },
  set_guide: { slug: 'sample', guide: 'Notes' },
  read_guide: { slug: 'sample' },
  set_icon: { slug: 'sample', image: { extension: 'svg', data: btoa('<svg/>') } },
  show_icon: { slug: 'sample' },
  export_source: { slug: 'sample' },
  list_folder_problems: {},
  list_tools: {},
  list_source_tools: { slug: 'sample', query: 'echo' },
  show_source_tool: { slug: 'sample', name: 'sample__echo' },
  search_tools: { query: 'echo', schemas: true },
  call_tool: { name: 'sample__echo', arguments: {} },
  create_key: { agent: 'sample', expiresInSeconds: 60 },
  list_keys: {},
  revoke_key: { id: keyId },
  set_agent_grants: { agent: 'sample', grants: [{ source: 'sample', role: 'editor' }] },
  set_permissions: { slug: 'sample', rules: { allowedMcpPatterns: ['count'], version: 1 } },
  allow_reads: { slug: 'sample' },
  show_permissions: { slug: 'sample' },
  explain: { agent: 'sample', tool: 'sample__echo' },
  list_agents: {},
  show_agent: { agent: 'sample' },
  remove_agent: { agent: 'sample' },
  remove_source: { slug: 'sample' },
  list_approvals: {},
  show_approval: { id: approvals[0] },
  deny_call: { id: approvals[1], reason: 'Not now' },
  approve_call: { id: approvals[0], for: 'hour' },
  wait_for_approval: { id: approvals[0] },
  list_standing_approvals: {},
  withdraw_approval: { id: approvals[0] },
  set_webhook: { url: webhook },
  show_webhook: {},
  test_webhook: {},
  clear_webhook: {},
  list_libraries: {},
  write_file: { ...NOTE, content: '# Plan' },
  import_files: { library: 'library', files: [{ path: '/old.md', content: '' }] },
  list_tree: { library: 'library' },
  read_file: { ...NOTE, outline: true },
  search_files: { library: 'library', query: 'plan' },
  file_history: NOTE,
  export_files: { library: 'library' },
  move_file: { library: 'library', path: '/old.md', to: '/older.md' },
  delete_file: { library: 'library', path: '/', recursive: true },
  restore_file: NOTE,
  purge_file: { library: 'library', path: '/' },
  list_audit: {},
  summarize_audit: {},
  verify_audit: {},
  set_audit_retention: { keepSeconds: 86_400 },
  get_audit_retention: {},
  rotate_vault: {},
});

const signingIn = (name, link) => ({
  name,
  password: PASSWORD,
  session: 'command',
  ...(link && { token: tokenOf(link) }),
});

/** The same for people. These need earlier replies, and an install whose owner may get a password. */
export const PEOPLE_EXAMPLES = {
  look_up_link: ({ link }) => ({ token: tokenOf(link) }),
  set_up_owner: ({ link }) => signingIn('lead', link),
  create_session: () => signingIn('lead'),
  create_invitation: () => ({}),
  list_invitations: () => ({}),
  accept_invitation: ({ link }) => signingIn('member', link),
  list_members: () => ({}),
  show_member: () => ({ person: 'member' }),
  change_member: () => ({ person: 'member', role: 'admin' }),
  create_password_reset: () => ({ person: 'member' }),
  reset_password: ({ link }) => ({ token: tokenOf(link), password: PASSWORD }),
  add_member: () => ({ person: 'member' }),
  remove_member: () => ({ person: 'member' }),
  revoke_invitation: ({ spareInvitation }) => ({ id: spareInvitation }),
  show_password_state: () => ({}),
  change_password: () => ({ currentPassword: PASSWORD, password: PASSWORD }),
  end_session: () => ({}),
};

/** The same for the review of a proposed source, which the edit makes offer one more tool. */
export const REVIEW_EXAMPLES = {
  list_reviews: () => ({}),
  show_review: ({ slug }) => ({ slug }),
  set_secrets: ({ slug }) => ({ slug, secrets: { KEY: 'some-value' } }),
  trust_source: ({ slug, trust }) => ({ slug, digest: trust.digest }),
  update_source: ({ slug, config }) => ({ slug, config }),
  accept_changes: ({ slug, changes }) => ({ slug, digest: changes.digest }),
};

/** The same for OAuth clients and single sign-on, each from earlier replies. */
export const OAUTH_EXAMPLES = {
  show_consent: ({ requests }) => ({ id: requests[0] }),
  give_consent: ({ requests, csrfToken }) => ({
    id: requests[0],
    csrfToken,
    agent: 'worker',
    role: 'reader',
  }),
  refuse_consent: ({ requests, spareCsrfToken }) => ({ id: requests[1], csrfToken: spareCsrfToken }),
  list_clients: () => ({}),
  disconnect_client: ({ items }) => ({ id: items[0].id }),
  set_sso: ({ sso }) => sso.settings,
  show_sso: () => ({}),
  start_sso: () => ({}),
  finish_sso: async ({ sso, url, verifier }) => ({ query: await sso.answer(url), verifier }),
  show_sign_in_options: () => ({}),
  clear_sso: () => ({}),
};

/** The same for signing in to a source. */
export const SIGN_IN_EXAMPLES = {
  sign_in: ({ slug }) => ({ slug, inThisBrowser: true }),
  finish_sign_in: ({ slug, provider, link, browserKey }) => ({
    slug,
    browserKey,
    response: Object.fromEntries(provider.approve(link).searchParams),
  }),
  show_sign_in: ({ slug }) => ({ slug }),
  list_sign_ins: () => ({}),
  sign_out: ({ slug }) => ({ slug }),
  set_sign_in_app: ({ provider }) => ({
    service: provider.origin,
    clientId: 'app',
    clientSecret: 'some-value',
  }),
  list_sign_in_apps: () => ({}),
  remove_sign_in_app: ({ provider }) => ({ service: provider.origin }),
};

