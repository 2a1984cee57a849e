import {
  addSource,
  isDetail,
  listFolderProblems,
  listSources,
  showSource,
  type SluiceClient,
  SluiceError,
  type SourceOutcome,
  testSource,
  updateSource,
  whoami,
} from '@sluice/contracts';
import type { Command } from 'commander';
import { profileOption } from '../input/profile.ts';
import { readSecrets } from '../input/secrets.ts';
import { repeated, slug as parseSlug, timeoutMs } from '../input/values.ts';
import { print } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';
import { count } from '../output/style.ts';
import { allowReadsOf, noteOnRules, type RulesNote } from '../permissions/source-reports.ts';
import { addServeCommand } from '../serve/serve.command.ts';
import { connect } from '../server/connection.ts';
import { describeFolderProblem } from './describe-folder.ts';
import { addSignInCommands } from '../sign-ins/sign-in.commands.ts';
import { describeTest, isConnected } from './describe-source.ts';
import { loadingOption } from './loading.command.ts';
import { type McpFlags, mcpRequest, type Surroundings } from './mcp-request.ts';
import { printAdded, printSaved } from './print-saved.ts';
import { runnerOption } from './runner-option.ts';
import { allowReadsOption, bearerEnvOption, privateHttpOption, toolTimeoutOption } from './source-options.ts';
import { addListCommand, addRemoveCommand } from './source.commands.ts';

interface Tested {
  source: SourceOutcome;
  note: RulesNote;
}

const TESTS_AT_ONCE = 16;
const EXAMPLES = `
A --header or --env without a value takes it from a hidden prompt or standard input;
--env looks first at your own variable of that name. Values are kept in the vault.

Examples:
  sluice mcp add files -- npx -y @modelcontextprotocol/server-filesystem ./notes
  sluice mcp add tracker --url https://example.com/mcp --bearer-env TRACKER_TOKEN`;

export function addMcpCommands(program: Command): void {
  const group = program.command('mcp').description('add and diagnose MCP servers');
  withSettings(group.command('add'))
    .description('save a remote or local MCP server as a source, and test it')
    .usage('<name> [options] (--url <url> | -- <command> [arg...])')
    .optionsGroup('Permissions:')
    .addOption(allowReadsOption())
    .addHelpText('after', EXAMPLES)
    .action(add);
  withSettings(group.command('update'))
    .description('change some of its settings; secrets do not follow it to another address or command')
    .usage('<name> [options] [-- <command> [arg...]]')
    .optionsGroup('To undo a setting:')
    .option('--unset <name>', 'drop this header or variable; repeatable', repeated())
    .option('--no-shared', 'one process or session for each person')
    .option('--no-follow-changes', 'review new and changed tools')
    .action(update);
  addListCommand(group, 'mcp');
  addRemoveCommand(group);
  addServeCommand(group);
  group
    .command('doctor')
    .description('test sources of any kind now, and name the cause of each failure and the next step')
    .argument('[name]', 'one source; by default, every enabled one', parseSlug)
    .addOption(profileOption('test with your sign-ins of this profile'))
    .action(doctor);
  addSignInCommands(group);
}

function withSettings(command: Command): Command {
  return command
    .argument('<name>', "the source's slug", parseSlug)
    .argument('[command...]', 'after --, the command that starts a local server')
    .option('--shared', 'one process or session for everyone, not one for each person')
    .option('--follow-changes', 'accept new and changed tools without review')
    .addOption(loadingOption())
    .option('--startup-timeout <ms>', 'how long it may take to start (default: 120000)', timeoutMs)
    .addOption(toolTimeoutOption())
    .optionsGroup('For a remote server:')
    .option('--url <url>', 'its address')
    .addOption(bearerEnvOption())
    .option('--header <name[=value]>', 'send this header; repeatable', repeated())
    .addOption(privateHttpOption())
    .optionsGroup('For a local command:')
    .option('--env <key[=value]>', 'give it this variable; repeatable', repeated())
    .option('--cwd <folder>', 'run it there (default: the current folder)')
    .addOption(runnerOption());
}

async function add(
  slug: string,
  commandLine: string[],
  flags: McpFlags & { allowReads?: true },
  command: Command,
): Promise<void> {
  assertSeparated(command, slug, commandLine);
  const { client, isLocal } = await connect(command);
  const request = await mcpRequest(slug, commandLine, flags, surroundingsFor(isLocal));
  const source = await withProgress(`Testing ${slug}`, client.call(addSource, request));
  const note = await (flags.allowReads ? allowReadsOf : noteOnRules)(client, source);
  printAdded(command, source, note);
}

async function update(slug: string, commandLine: string[], flags: McpFlags, command: Command): Promise<void> {
  assertSeparated(command, slug, commandLine);
  const { client, isLocal } = await connect(command);
  const { config } = await client.call(showSource, { slug });
  const request = await mcpRequest(slug, commandLine, flags, surroundingsFor(isLocal), config);
  printSaved(
    command,
    'Updated',
    await withProgress(`Testing ${slug}`, client.call(updateSource, { ...request, base: config })),
  );
}

/** Without the separator, a flag meant for the server could be taken for one of ours. */
function assertSeparated(command: Command, slug: string, commandLine: string[]): void {
  if (commandLine.length === 0 || process.argv.at(-commandLine.length - 1) === '--') return;
  throw new SluiceError(
    'invalid_input',
    `Put an address after --url, or the whole command after --: sluice mcp ${command.name()} ${slug} -- COMMAND [ARG…]`,
  );
}

function surroundingsFor(isLocal: boolean): Surroundings {
  return { env: process.env, cwd: isLocal ? process.cwd() : undefined, readSecrets };
}

async function doctor(name: string | undefined, _flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const { role } = await client.call(whoami, {});
  const problems = name === undefined && role === 'admin' ? await client.all(listFolderProblems, {}) : [];
  const slugs = name === undefined ? await enabledSlugs(client) : [name];
  const tests = await withProgress(
    `Testing ${name ?? count(slugs.length, 'source')}`,
    testAll(client, slugs),
  );
  const sources = tests.map(({ source, note }) => ({ ...source, ...note.json }));
  const failed = sources.filter((source) => !isConnected(source));
  const folders = [...problems, ...tests.map(({ source }) => (isDetail(source) ? source.folder : null))];
  if (failed.length > 0 || folders.some((folder) => folder?.faults.length)) process.exitCode = 1;
  const others = problems.filter(({ slug }) => !slugs.includes(slug));
  print(command, [...sources, ...others.map(({ slug, ...folder }) => ({ slug, folder }))], () => {
    if (sources.length + others.length === 0)
      return 'No enabled source to test. Add one with: sluice mcp add';
    const reports = tests.map(({ source, note }) => [...describeTest(source), ...note.lines].join('\n'));
    reports.push(...others.map((problem) => describeFolderProblem(problem).join('\n')));
    const total = `${sources.length - failed.length} of ${sources.length} sources connected.`;
    return [...reports, ...(sources.length > 1 ? [total] : [])].join('\n\n');
  });
}

async function enabledSlugs(client: SluiceClient): Promise<string[]> {
  const sources = await client.all(listSources, {});
  return sources.filter(({ enabled }) => enabled).map(({ slug }) => slug);
}

async function testAll(client: SluiceClient, slugs: string[]): Promise<Tested[]> {
  const tests: Tested[] = [];
  const waiting = slugs.entries();
  const work = async (): Promise<void> => {
    for (const [index, slug] of waiting) {
      const source = await client.call(testSource, { slug });
      tests[index] = { source, note: await noteOnRules(client, source) };
    }
  };
  await Promise.all(Array.from({ length: TESTS_AT_ONCE }, work));
  return tests;
}
