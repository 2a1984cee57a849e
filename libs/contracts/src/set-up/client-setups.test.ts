import { execFileSync } from 'node:child_process';
import { KEY_SETUPS, findClient } from './client-setups.ts';

test('a client is found however its name is written', () => {
  const typed = ['VS Code', 'Claude-Code', 'gemini-cli', 'Claude.ai', 'claude', ''];
  expect(typed.map(findClient)).toEqual([
    'vscode',
    'claude-code',
    'gemini',
    'claude.ai',
    undefined,
    undefined,
  ]);
});

test.each([
  ['claude-code', 'claude'],
  ['gemini', 'gemini'],
])('a shell passes the address and the key to %s unchanged', (client, program) => {
  const url = "http://[::1]:7420/it's $(here)/mcp";
  const script = `${program}() { printf '%s\\n' "$@"; }; ${KEY_SETUPS[client](url).snippet}`;
  const output = execFileSync('/bin/sh', ['-c', script], {
    env: { SLUICE_KEY: 'the-key' },
    encoding: 'utf8',
  });
  expect(output.trimEnd().split('\n').slice(-3)).toEqual([url, '--header', 'Authorization: Bearer the-key']);
});
