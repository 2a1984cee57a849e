import { resolve } from 'node:path';
import { safeLine } from '@sluice/contracts';
import { type Command, InvalidArgumentError } from 'commander';
import { print } from '../output/print.ts';
import { done } from '../output/style.ts';

export function addProvisionCommand(program: Command): void {
  program
    .command('provision <folder>')
    .description(
      "Write each service's credentials, and their permissions for your own NATS server. Passwords already there are kept",
    )
    .option(
      '--postgres <host>',
      'also a role for each service with tables, on PostgreSQL at HOST[:PORT]',
      parseHost,
    )
    .action(async (folder: string, { postgres }: { postgres?: string }, command: Command) => {
      const { provision } = await import('./provision.ts');
      const written = provision(resolve(folder), postgres);
      print(command, written, () => [
        done('The credentials are ready.'),
        safeLine(`  NATS        nats-server --config ${written.natsConfig}`),
        ...(written.postgresScript
          ? [safeLine(`  PostgreSQL  psql -d sluice -f ${written.postgresScript}`)]
          : []),
        safeLine(`  Services    SLUICE_CREDENTIALS=${resolve(folder, 'NAME')} sluice start --service NAME`),
      ]);
    });
}

function parseHost(text: string): string {
  if (text !== '' && URL.parse(`postgres://${text}`)?.host === text) return text;
  throw new InvalidArgumentError('Give a host, and its port unless that is 5432, such as db.internal:5433.');
}
