import type { ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import type { RunningService } from '@sluice/bus';
import { hasDatabase, SERVICES, type ServiceName } from '@sluice/contracts';
import { ProcessGroups } from '@sluice/processes';
import { type CancelSignal, isPostgresUrl, type Settings } from '@sluice/runtime';
import { KeptRunning } from './kept-running.ts';
import { NatsProcess } from './nats-process.ts';
import { writeServerFile } from './server-file.ts';
import { giveTurn, SUPERVISED } from './supervisor-link.ts';

/** Runs nats-server and a process per service, and restarts any that ends. */
export async function startSplit({ home, address, database }: Settings): Promise<RunningService> {
  const groups = new ProcessGroups(join(home, 'run', 'services'));
  const nats = new NatsProcess(groups, join(home, 'run', 'nats.conf'));
  /** The processes that load their code, and wait for their turn to start. */
  const waiting = new Map<ServiceName, ChildProcess>();
  let url: string | undefined;

  function spawnService(name: ServiceName): ChildProcess {
    // A restarted gateway must come back on the port that it was given.
    const port = url ? new URL(url).port || '80' : String(address.port);
    const flags = ['start', '--service', name, '--host', address.host, '--port', port];
    if (address.publicUrl) flags.push('--public-url', address.publicUrl);
    const { SLUICE_ROOT_KEY: _rootKey, ...withoutRootKey } = process.env;
    return groups.spawn(process.execPath, [...process.execArgv, process.argv[1]!, ...flags], {
      env: {
        ...(name === 'vault' ? process.env : withoutRootKey),
        // The connectors start other people's programs, and neither they nor the gateway need the password.
        ...(!hasDatabase(name) && isPostgresUrl(database) && { DATABASE_URL: '' }),
        NATS_URL: nats.urlFor(name),
        NATS_CA_FILE: '',
        [SUPERVISED]: '1',
      },
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    });
  }

  async function launchService(name: ServiceName): Promise<ChildProcess> {
    const child = waiting.get(name) ?? spawnService(name);
    waiting.delete(name);
    url = (await giveTurn(name, child)) ?? url;
    return child;
  }

  function advertise(): void {
    const pids = Object.fromEntries([...members].map(([name, { child }]) => [name, child?.pid]));
    if (url) writeServerFile(home, url, pids);
  }

  async function stop(hurry?: CancelSignal): Promise<void> {
    // All work comes through the gateway, so once that has drained the others have nothing to wait for.
    await members.get('gateway')!.drain(hurry);
    for (const member of [...members.values()].toReversed()) await member.release();
    await groups.endAll();
  }

  const members = new Map([['nats', new KeptRunning('nats', () => nats.launch(), advertise)]]);
  for (const name of SERVICES) members.set(name, new KeptRunning(name, () => launchService(name), advertise));

  try {
    await groups.endLeftovers();
    await members.get('nats')!.start();
    for (const name of SERVICES) waiting.set(name, spawnService(name));
    // The vault goes alone, so that a wrong root key stops the start before anything else has run.
    for (const wave of [['vault'], ['library', 'auth', 'registry', 'connectors'], ['gateway']]) {
      await Promise.all(wave.map((name) => members.get(name)!.start()));
    }
  } catch (error) {
    await stop();
    throw error;
  }
  advertise();
  return { url, stop };
}
