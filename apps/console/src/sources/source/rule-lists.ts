export interface RuleListKind {
  key: 'allowedMcpPatterns' | 'allowedApiEndpoints' | 'blockedApiEndpoints' | 'blockedTools' | 'onlyTools';
  title: string;
  lead: string;
  example: string;
  /** The types of source that are offered it. Others show it only if they have it. */
  types: string[];
  isOfEndpoints?: true;
}

export const RULE_LISTS: RuleListKind[] = [
  {
    key: 'allowedMcpPatterns',
    title: 'Allowed tools',
    lead: "They run without asking. Give a verb such as get, a tool's name, or a regular expression such as ^list_.",
    example: 'get',
    types: ['mcp'],
  },
  {
    key: 'allowedApiEndpoints',
    title: 'Allowed endpoints',
    lead: 'They run without asking, as GET and HEAD always do. A path is a regular expression, matched from its start.',
    example: '/search$',
    types: ['api'],
    isOfEndpoints: true,
  },
  {
    key: 'blockedApiEndpoints',
    title: 'Blocked endpoints',
    lead: 'Nobody can call them, whatever else allows it.',
    example: '/admin',
    types: ['api'],
    isOfEndpoints: true,
  },
  {
    key: 'blockedTools',
    title: 'Blocked tools',
    lead: 'Nobody sees or calls them, whatever else allows it. A word blocks every tool that has it in its name.',
    example: 'delete',
    types: ['mcp', 'api', 'local', 'library'],
  },
  {
    key: 'onlyTools',
    title: 'The only tools on offer',
    lead: 'Every other tool is blocked.',
    example: 'search',
    types: [],
  },
];
