import { text } from 'node:stream/consumers';
import { NewPassword, SluiceError } from '@sluice/contracts';
import type { Command } from 'commander';
import { splitSecrets } from './secrets.ts';

interface PasswordQuestion {
  label: string;
  /** A terminal asks for a new password twice. */
  isNew?: boolean;
}

/** An answer to each question. --password-env gives the first; the rest come from prompts or standard input. */
export async function readPasswords(command: Command, questions: PasswordQuestion[]): Promise<string[]> {
  const { passwordEnv } = command.optsWithGlobals<{ passwordEnv?: string }>();
  const answers = passwordEnv ? [fromVariable(passwordEnv)] : [];
  const open = questions.slice(answers.length);
  if (open.length === 0) return answers;
  if (!process.stdin.isTTY) return [...answers, ...(await fromInput(open.map(({ label }) => label)))];
  for (const question of open) answers.push(await prompt(question));
  return answers;
}

/** The value of --name, or else the answer to a prompt. */
export async function readName(given: string | undefined): Promise<string> {
  if (given) return given;
  if (!process.stdin.isTTY) throw new SluiceError('invalid_input', 'Give your name with --name.');
  const prompts = await import('@clack/prompts');
  return answered(await prompts.text({ message: 'Your name', output: process.stderr, validate: required }));
}

function fromVariable(name: string): string {
  const value = process.env[name];
  if (value) return value;
  // Not named, in case the password itself was given.
  throw new SluiceError('secret_missing', 'The variable that --password-env names is not set.');
}

async function fromInput(labels: string[]): Promise<string[]> {
  const input = process.stdin.readableEnded ? '' : await text(process.stdin);
  if (input !== '') return splitSecrets(input, labels);
  throw new SluiceError(
    'sign_in_required',
    `This needs ${labels.join(' and ')}. Run it in a terminal to be asked, pipe it in, or use --password-env VAR.`,
  );
}

async function prompt({ label, isNew }: PasswordQuestion): Promise<string> {
  const { password } = await import('@clack/prompts');
  const ask = async (message: string, validate: typeof required): Promise<string> =>
    answered(await password({ message, validate, output: process.stderr, clearOnError: true }));
  if (!isNew) return ask(`Type ${label}`, required);
  const first = await ask(
    `Type ${label}`,
    (typed = '') => NewPassword.safeParse(typed).error?.issues[0]?.message,
  );
  return ask('Type it again', (typed) => (typed === first ? undefined : 'The two differ.'));
}

function required(typed: string | undefined): string | undefined {
  return typed ? undefined : 'Type an answer.';
}

function answered(answer: string | symbol): string {
  if (typeof answer === 'string') return answer;
  throw new SluiceError('cancelled', 'Cancelled. Nothing was changed.');
}
