import { text } from 'node:stream/consumers';
import {
  callTool,
  isJsonObject,
  type JsonObject,
  listTools,
  parseJson,
  searchTools,
  SluiceError,
} from '@sluice/contracts';
import type { Command } from 'commander';
import { profileOption } from '../input/profile.ts';
import { print, printList } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';
import { connect } from '../server/connection.ts';
import { describeResult } from './describe-result.ts';

const DESCRIPTION_LENGTH = 60;

export function addToolCommands(program: Command): void {
  program
    .command('tools')
    .description('list the tools that you may call')
    .addOption(profileOption('with your sign-ins of this profile'))
    .action(list);
  program
    .command('search')
    .description('find tools by what they do, as agents do')
    .argument('<words...>')
    .action(search);
  program
    .command('call')
    .description('call a tool; fails if the tool reports an error')
    .argument('<tool>', 'a name from "sluice tools", such as memory__read_graph')
    .argument('[json]', 'its arguments as a JSON object, or - to read them from standard input')
    .addOption(profileOption('use your sign-in of this profile'))
    .action(call);
}

async function list(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const tools = await client.all(listTools, {});
  printList(command, tools, 'No tools yet. See whether your sources are connected: sluice source list', {
    tool: (tool) => tool.name,
    class: (tool) => tool.class,
    call: ({ verdict }) => (verdict === 'run' ? 'runs' : { text: 'asks', tone: 'yellow' }),
    description: (tool) => summaryOf(tool.definition),
  });
}

async function search(words: string[], _flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const { tools } = await client.call(searchTools, { query: words.join(' ') });
  printList(command, tools, 'No tool matches.', { tool: (tool) => tool.name, description: summaryOf });
}

async function call(name: string, json: string | undefined, _flags: object, command: Command): Promise<void> {
  const given = json === '-' ? await text(process.stdin) : json;
  const input = { name, arguments: given === undefined ? undefined : parseArguments(given) };
  const { client } = await connect(command);
  const result = await withProgress(`Calling ${name}`, client.call(callTool, input));
  if (result.isError === true) process.exitCode = 1;
  print(command, result, () => describeResult(result));
}

function parseArguments(json: string): JsonObject {
  const nextStep = `Give the arguments as one JSON object, quoted for your shell: '{"name": "value"}'`;
  let value: unknown;
  try {
    value = parseJson(json);
  } catch (error) {
    throw new SluiceError('invalid_json', `${(error as SluiceError).message} ${nextStep}`);
  }
  if (isJsonObject(value)) return value;
  throw new SluiceError('invalid_input', nextStep);
}

function summaryOf({ description }: { description?: unknown }): string {
  const sentence = typeof description === 'string' ? description.trim().split(/(?<=\.)\s|\n/, 1)[0]! : '';
  return sentence.length > DESCRIPTION_LENGTH ? `${sentence.slice(0, DESCRIPTION_LENGTH - 1)}…` : sentence;
}
