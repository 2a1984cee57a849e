/** The clients whose set-up is known, by the name that `sluice connect` takes. */
export const CLIENT_TITLES = {
  'claude-code': 'Claude Code',
  'claude-desktop': 'Claude Desktop',
  'claude.ai': 'claude.ai',
  cursor: 'Cursor',
  vscode: 'VS Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
} as const;
export type ClientName = keyof typeof CLIENT_TITLES;

export interface Setup {
  /** What to do with the snippet. */
  instruction: string;
  snippet: string;
  note: string;
}

/** How a client reaches Sluice with an API key. claude.ai can send none. */
export const KEY_SETUPS: Partial<Record<ClientName, (url: string) => Setup>> = {
  'claude-code': (url: string): Setup => ({
    instruction: 'With the key in SLUICE_KEY, run:',
    snippet: `claude mcp add --transport http --scope user sluice ${quoted(url)} --header "Authorization: Bearer $SLUICE_KEY"`,
    note: 'Check it with /mcp in Claude Code.',
  }),
  'claude-desktop': (url: string): Setup => ({
    instruction:
      'Claude Desktop takes only local commands in its config file, so the mcp-remote package carries the key.\nOpen Settings > Developer > Edit Config and add this, with the key in place of YOUR_KEY:',
    snippet: json({
      mcpServers: {
        sluice: {
          command: 'npx',
          // No space in the header argument: Claude Desktop on Windows would split it.
          args: ['-y', 'mcp-remote', url, '--header', 'Authorization:${SLUICE_AUTHORIZATION}'],
          env: { SLUICE_AUTHORIZATION: 'Bearer YOUR_KEY' },
        },
      },
    }),
    note: 'Then restart Claude Desktop. mcp-remote is a third-party bridge and needs Node.js.',
  }),
  cursor: (url: string): Setup => ({
    instruction: 'Add this to ~/.cursor/mcp.json:',
    snippet: json({
      mcpServers: { sluice: { url, headers: { Authorization: 'Bearer ${env:SLUICE_KEY}' } } },
    }),
    note: 'Then start Cursor with the key in SLUICE_KEY.',
  }),
  vscode: (url: string): Setup => ({
    instruction: 'Run "MCP: Open User Configuration" from the command palette, and add:',
    snippet: json({
      inputs: [{ type: 'promptString', id: 'sluice-key', description: 'Sluice API key', password: true }],
      servers: { sluice: { type: 'http', url, headers: { Authorization: 'Bearer ${input:sluice-key}' } } },
    }),
    note: 'VS Code asks for the key when the server first starts, and stores it.',
  }),
  codex: (url: string): Setup => ({
    instruction: 'Add this to ~/.codex/config.toml:',
    snippet: `[mcp_servers.sluice]\nurl = ${JSON.stringify(url)}\nbearer_token_env_var = "SLUICE_KEY"`,
    note: 'Then start Codex with the key in SLUICE_KEY.',
  }),
  gemini: (url: string): Setup => ({
    instruction: 'With the key in SLUICE_KEY, run:',
    snippet: `gemini mcp add --transport http --scope user sluice ${quoted(url)} --header "Authorization: Bearer $SLUICE_KEY"`,
    note: 'Check it with /mcp in Gemini CLI.',
  }),
};

/** How a client reaches Sluice through OAuth, from the address alone. */
export const OAUTH_SETUPS: Record<ClientName, (url: string) => Setup> = {
  'claude-code': (url) => ({
    instruction: 'Run:',
    snippet: `claude mcp add --transport http --scope user sluice ${quoted(url)}`,
    note: 'Then run /mcp in Claude Code, choose sluice, and Authenticate.',
  }),
  'claude-desktop': (url) => ({
    instruction: 'Open Settings > Developer > Edit Config, and add:',
    snippet: json({ mcpServers: { sluice: { command: 'npx', args: ['-y', 'mcp-remote', url] } } }),
    note: 'Then restart Claude Desktop, which opens your browser. mcp-remote is a third-party bridge and needs Node.js.',
  }),
  'claude.ai': (url) => ({
    instruction: 'Under Connectors, add a custom connector with this address:',
    snippet: url,
    note: "Then choose Connect. Anthropic's servers make the calls, so this must be a public https:// address.",
  }),
  cursor: (url) => ({
    instruction: 'Add this to ~/.cursor/mcp.json:',
    snippet: json({ mcpServers: { sluice: { url } } }),
    note: "Then connect sluice in Cursor's MCP settings.",
  }),
  vscode: (url) => ({
    instruction: 'Run "MCP: Open User Configuration" from the command palette, and add:',
    snippet: json({ servers: { sluice: { type: 'http', url } } }),
    note: 'VS Code asks you to sign in when the server first starts.',
  }),
  codex: (url) => ({
    instruction: 'Add this to ~/.codex/config.toml:',
    snippet: `[mcp_servers.sluice]\nurl = ${JSON.stringify(url)}`,
    note: 'Then run: codex mcp login sluice',
  }),
  gemini: (url) => ({
    instruction: 'Run:',
    snippet: `gemini mcp add --transport http --scope user sluice ${quoted(url)}`,
    note: 'Then run /mcp auth sluice in Gemini CLI.',
  }),
};

/** Finds a client however its name is written: "VS Code", "vs-code", "gemini-cli". */
export function findClient(text: string): ClientName | undefined {
  const letters = (name: string): string => name.toLowerCase().replace(/[ ._-]|cli$/g, '');
  return (Object.keys(CLIENT_TITLES) as ClientName[]).find((name) => letters(name) === letters(text));
}

function json(value: object): string {
  return JSON.stringify(value, undefined, 2);
}

function quoted(word: string): string {
  return /^[\w:/.-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
