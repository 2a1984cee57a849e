import { rotateVault, safeLine, type VaultRotation } from '@sluice/contracts';
import type { Command } from 'commander';
import { print } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';
import { done } from '../output/style.ts';
import { connect } from '../server/connection.ts';

export function addVaultCommands(program: Command): void {
  program
    .command('vault')
    .description('look after the keys that encrypt secrets')
    .command('rotate')
    .description("replace the root key and every workspace's key, while Sluice serves")
    .action(async (_flags: object, command: Command) => {
      const { client } = await connect(command);
      const rotation = await withProgress('Rotating the keys', client.call(rotateVault, {}));
      print(command, rotation, () => describe(rotation));
    });
}

function describe({ workspaces, secrets, rootKey }: VaultRotation): string[] {
  const origin = safeLine(rootKey.origin);
  return [
    done(`Every workspace has a new key. Workspaces: ${workspaces}. Secrets sealed anew: ${secrets}.`),
    ...(rootKey.isNew
      ? [
          done(`The root key is now ${safeLine(rootKey.id)}, the first in ${origin}.`),
          'Update your copy of the root keys: new backups need this one, and older backups the retired ones after it.',
        ]
      : [
          `The root key is unchanged, since you supply it in ${origin}.`,
          'To replace it, put a new key and a comma in front of it, restart the vault if that is a variable, and rotate again.',
        ]),
  ];
}
