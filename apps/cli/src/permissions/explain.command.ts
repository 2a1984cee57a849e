import { explain, KeyId, parseInput, safeLine, type Verdict } from '@sluice/contracts';
import type { Command } from 'commander';
import { fields } from '../output/layout.ts';
import { print } from '../output/print.ts';
import { paint, type Tone } from '../output/style.ts';
import { connect } from '../server/connection.ts';

const OUTCOMES: Record<Verdict, [Tone, string]> = {
  run: ['green', 'runs'],
  ask: ['yellow', 'asks a person'],
  hide: ['red', 'is hidden and refused'],
};

export function addExplainCommand(program: Command): void {
  program
    .command('explain')
    .description("say what becomes of an agent's call, and which rule decides")
    .argument('<agent>', "the agent's name")
    .argument('<tool>', 'such as memory__read_graph')
    .option('--method <method>', 'for an API: the method of the call (default: GET)')
    .option('--path <path>', 'for an API or a library: the path of the call')
    .option('--key <id>', "also apply this key's scope")
    .action(run);
}

async function run(
  agent: string,
  tool: string,
  flags: { key?: string; method?: string; path?: string },
  command: Command,
): Promise<void> {
  // Checked here too, so that a key pasted in place of its id never travels in a URL.
  const key = parseInput(KeyId.optional(), flags.key);
  const { client } = await connect(command);
  const answer = await client.call(explain, { agent, tool, key, method: flags.method, path: flags.path });
  print(command, answer, () => [
    `${safeLine(`For ${answer.agent}, ${answer.tool}`)} ${paint(...OUTCOMES[answer.verdict])}.`,
    ...fields([
      ['Class', safeLine(`${answer.class}. ${answer.classRule}`)],
      ['Rule', safeLine(answer.rule)],
    ]),
  ]);
}
