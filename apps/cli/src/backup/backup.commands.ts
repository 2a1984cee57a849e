import { resolve } from 'node:path';
import { safeLine } from '@sluice/contracts';
import type { Command } from 'commander';
import { print } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';
import { done, localTime } from '../output/style.ts';
import type { BackupReport } from './back-up.ts';
import type { RestoreReport } from './restore.ts';

export function addBackupCommands(program: Command): void {
  program
    .command('backup')
    .description(
      'save all that SLUICE_HOME and DATABASE_URL hold, except the root key; Sluice may be serving',
    )
    .argument('<file>', 'the backup to write')
    .option('--force', 'replace the file if it exists')
    .action(async (file: string, { force = false }: { force?: boolean }, command: Command) => {
      const [{ backUp }, { loadInstall }] = await Promise.all([
        import('./back-up.ts'),
        import('../start/install.ts'),
      ]);
      const report = await withProgress('Backing up', backUp(await loadInstall(), resolve(file), force));
      print(command, report, () => describeBackup(report));
    });
  program
    .command('restore')
    .description(
      'put a backup into SLUICE_HOME and DATABASE_URL, and set the present state aside; Sluice must be stopped',
    )
    .argument('<file>', 'the backup to read')
    .action(async (file: string, _flags: object, command: Command) => {
      const [{ restore }, { loadInstall }] = await Promise.all([
        import('./restore.ts'),
        import('../start/install.ts'),
      ]);
      const report = await withProgress('Restoring', restore(await loadInstall(), resolve(file)));
      print(command, report, () => describeRestore(report));
    });
}

function describeBackup({
  file,
  bytes,
  home,
  database,
  hasSourceFolders,
  rootKeyId,
}: BackupReport): string[] {
  const size = `${Math.ceil(bytes / 1024).toLocaleString('en')} KiB`;
  return [
    done(`Backed up ${safeLine(database)} to ${safeLine(file)} (${size}).`),
    hasSourceFolders
      ? `It has the source folders of ${safeLine(home)}.`
      : `${safeLine(home)} has no source folders. After a restore Sluice writes them anew, without your comments or extra files.`,
    `It leaves out the root key. Keep a copy of that elsewhere: a restore needs the key ${safeLine(rootKeyId)}.`,
  ];
}

function describeRestore({ time, database, setAside, needsRotation }: RestoreReport): string[] {
  return [
    done(`Restored the state of ${localTime(time)} into ${safeLine(database)}.`),
    ...(setAside.length > 0
      ? ['The state from before is set aside in:', ...setAside.map((place) => `  ${safeLine(place)}`)]
      : []),
    'Held calls and one-time links have ended, since they may have been used after the backup.',
    'Keys that were revoked after the backup work again. Start Sluice, and check: sluice key list',
    ...(needsRotation
      ? ['A retired root key seals these secrets. Once Sluice runs: sluice vault rotate']
      : []),
  ];
}
