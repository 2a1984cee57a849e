import { SluiceError } from '@sluice/contracts';
import { homeFolder } from '@sluice/runtime';
import type { Command } from 'commander';
import { print } from '../output/print.ts';
import { homeServerUrl } from '../server/home-server.ts';
import { createHostLink } from '../server/host-link.ts';
import { describeLink } from './terms.ts';

export function addSetupCommand(program: Command): void {
  program
    .command('setup')
    .description("Print a new link that sets the owner's name and password, unless that has been done")
    .action(async (_flags: object, command: Command) => {
      const made = await createHostLink(homeFolder(process.env), homeServerUrl(process.env), {
        onlySetup: true,
      }).catch((error: unknown) => {
        if (error instanceof SluiceError && error.code === 'link_not_found') return undefined;
        throw error;
      });
      print(command, { setupUrl: made?.link ?? null }, () =>
        made
          ? ['Sluice is running. Set your name and password for the console:', ...describeLink(made)]
          : 'Sluice is running, and its owner can sign in. For a lost password: sluice person reset --from-host',
      );
    });
}
