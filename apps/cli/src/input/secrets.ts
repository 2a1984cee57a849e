import { text } from 'node:stream/consumers';
import { SluiceError } from '@sluice/contracts';
import { count } from '../output/style.ts';

/** One value for each label: from hidden prompts on a terminal, and otherwise from standard input. */
export async function readSecrets(labels: string[]): Promise<string[]> {
  if (labels.length === 0) return [];
  if (!process.stdin.isTTY) return splitSecrets(await text(process.stdin), labels);
  const { password } = await import('@clack/prompts');
  const values: string[] = [];
  for (const label of labels) {
    const value = await password({
      message: `Value for ${label}`,
      output: process.stderr,
      validate: (typed) => (typed ? undefined : 'Type or paste the value.'),
    });
    if (typeof value !== 'string') throw new SluiceError('cancelled', 'Cancelled. Nothing was saved.');
    values.push(value);
  }
  return values;
}

/** From the variable that `flag` names or, without one, as `readSecrets` does. */
export async function readSecret(label: string, flag: string, variable: string | undefined): Promise<string> {
  const [secret] = variable === undefined ? await readSecrets([label]) : [process.env[variable]];
  if (secret) return secret;
  throw new SluiceError('secret_missing', `The variable that ${flag} names is empty or not set.`);
}

/** A single secret is the whole input, so it may span lines. Several take a line each. */
export function splitSecrets(input: string, labels: string[]): string[] {
  const content = input.replaceAll('\r\n', '\n').replace(/(?<!\n)\n+$/, '');
  const values = labels.length === 1 ? [content] : content.split('\n');
  if (values.length === labels.length && !values.includes('')) return values;
  throw new SluiceError(
    'secret_missing',
    `Standard input must hold ${count(labels.length, 'value')}, a line each, for ${labels.join(', ')}. Pipe that in, or run this in a terminal to be asked.`,
  );
}
