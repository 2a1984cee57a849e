import { type Command, Help } from 'commander';
import { createProgram } from '../../apps/cli/src/program.ts';
import { table } from './markdown.ts';

const help = new Help();

export function commandReference(): string[] {
  const program = createProgram();
  return [
    '# Commands',
    '[Command line](../cli.md) says how to install and use them. Every command also takes these:',
    ...inputsOf(program),
    ...program.commands.flatMap((command) => sectionsOf(command, 'sluice')),
  ];
}

function sectionsOf(command: Command, parent: string): string[] {
  const path = `${parent} ${command.name()}`;
  if (command.commands.length > 0) return command.commands.flatMap((each) => sectionsOf(each, path));
  const usage = `${path} ${command.usage()}`.replace(' [options]', '');
  return [
    `## \`${usage}\``,
    `${command.description().replace(/^./, (first) => first.toUpperCase())}.`,
    ...inputsOf(command),
  ];
}

function inputsOf(command: Command): string[] {
  const rows = [
    ...help.visibleArguments(command).map((each) => [`\`${each.name()}\``, help.argumentDescription(each)]),
    ...command.options
      .filter(({ hidden }) => !hidden)
      .map((each) => [`\`${each.flags}\``, help.optionDescription(each)]),
  ];
  return rows.length > 0 ? [table(['Input', 'Meaning'], rows)] : [];
}
