import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';
import { type LocalMcp, secretNamesIn } from '@sluice/contracts';
import { split } from 'shlex';
import { type ServerEntry, unusable } from './server-entry.ts';
import { secretFor, type Variables } from './variables.ts';

const SHELL = /(^|[\\/])((ba|z|da|fi)?sh|pwsh|powershell)(\.exe)?$/;
const INTERPRETER = /(^|\/)(node|bun|tsx|python[\d.]*|ruby|php|(ba|z)?sh)$/;
const SCRIPT = /^[^-].*\.([cm]?[jt]s|py|rb|php|sh)$/;
/** A bare program name and more words, or any program and then an option. */
const COMMAND_LINE = /^[\w.-]+\s|^\S+\s+--?[a-z]|^["']/;
/** Every local process has these already. */
const INHERITED = /^(HOME|LANG|LC_ALL|LOGNAME|PATH|SHELL|TERM|TMPDIR|TZ|USER)$/;

/** `folder` is the project's. */
export function localServer(entry: ServerEntry, folder: string, variables: Variables): LocalMcp {
  const [program = '', ...words] = wordsOf(entry);
  const env = environmentOf(entry, variables);
  const declared = new Map(entry.env);
  const isShell = SHELL.test(program);
  const expand = (text: string): string => fromHome(variables.expand(text, { isLocal: true }));
  // A shell expands its script's variables, and so does mcp-remote those that `env` gives it.
  const leaves = (name: string, isBraced: boolean): boolean =>
    (isShell && !isBraced) || declared.get(name)?.includes(name) === false;

  const cwd = within(folder, expand(entry.cwd ?? '') || '.');
  const command = expand(program.trim());
  const args = words.map((word) => fromHome(variables.expand(word, { isLocal: true, leaves })));
  if (INTERPRETER.test(command) && SCRIPT.test(args[0] ?? '')) args[0] = within(cwd, args[0]!);
  return {
    transport: 'stdio',
    command: command.includes('/') ? within(cwd, command) : command,
    args,
    env,
    cwd,
  };
}

function wordsOf({ command = '', args = [] }: ServerEntry): string[] {
  const isLine = typeof command === 'string' && COMMAND_LINE.test(command.trim());
  return [
    ...(isLine ? splitLine(command) : [command].flat()),
    ...(Array.isArray(args) ? args : splitLine(args)),
  ];
}

function splitLine(line: string): string[] {
  try {
    // A backslash is part of a Windows path.
    return split(line.replace(/\\(?=[\w.])/g, '\\\\'));
  } catch {
    throw unusable('Its command line has a quote that is not closed.');
  }
}

function environmentOf(
  { env = [], envvars = [] }: ServerEntry,
  variables: Variables,
): Record<string, string> {
  const forwarded = envvars.map((name): [string, string] => [name, secretFor(name)]);
  const given = env.map(([name, text]) => [name, variables.expandOptional(text, { isLocal: true })] as const);
  return Object.fromEntries(
    [...forwarded, ...given].flatMap(([name, value]) =>
      value === undefined || (INHERITED.test(name) && value === secretFor(name)) ? [] : [[name, value]],
    ),
  );
}

function fromHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, homedir);
}

/** A path from another operating system stays as it is, and so does one that waits for a value. */
function within(folder: string, path: string): string {
  if (win32.isAbsolute(path) || secretNamesIn(path).length > 0) return path;
  return posix.join(folder, path).replace(/(?<=.)\/$/, '');
}
