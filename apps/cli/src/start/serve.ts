import type { RunningService } from '@sluice/bus';
import { SluiceError } from '@sluice/contracts';
import { Cancellation, keepCallsYoung, log, Settings } from '@sluice/runtime';
import { assertNoUnfinishedRestore } from '../backup/unfinished-restore.ts';
import { createHostLink } from '../server/host-link.ts';
import { checkAddress } from './check-address.ts';
import { lockHome, prepareHome } from './home.ts';
import { removeServerFile, writeServerFile } from './server-file.ts';
import type { StartOptions } from './start.command.ts';
import { hearTurn, isSupervised, tellSupervisor } from './supervisor-link.ts';
import { welcome } from './welcome.ts';

/** Beyond the time that work under way is given. */
const MAX_STOP_MS = 20_000;

/** Starts what the options ask for, and stops it again on a signal. */
export async function serve(options: StartOptions): Promise<never> {
  const { host, port, publicUrl, service, json } = options;
  const settings = new Settings({ host, port, publicUrl }, process.env);
  const stopRequested = new Promise((resolve) => {
    for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, resolve);
  });
  // A second Ctrl-C, or a supervisor that lets go, leaves nobody to wait for.
  const hurry = new Cancellation();
  process.once('disconnect', () => hurry.abort());
  void stopRequested.then(() => {
    process.once('SIGINT', () => hurry.abort());
    // This also ends a start that is stuck, as when NATS has gone in the middle of it.
    setTimeout(() => process.exit(1), Math.min(settings.limits.drainMs + MAX_STOP_MS, 2 ** 31 - 1));
  });
  // One forgotten promise should not end every other caller's work.
  process.on('unhandledRejection', (error) => log.error({ err: error }, 'unhandled rejection'));
  log.level = settings.logLevel;
  const flushTraces = settings.exportsTraces
    ? (await import('./export-traces.ts')).exportTraces(service ? `sluice-${service}` : 'sluice')
    : undefined;

  if (service && isSupervised()) {
    // Loading takes most of a start, and need not wait for the services that go first.
    await (await import('./services.ts')).APPS[service]();
    if (!(await hearTurn(stopRequested))) process.exit(0);
  }
  const running = await start(options, settings).catch(async (error: unknown) => {
    if (await tellSupervisor({ failed: error as Error })) process.exit(1);
    throw error;
  });
  if (!(await tellSupervisor({ ready: running }))) {
    const { url } = running;
    if (url && !options.split) writeServerFile(settings.home, url);
    const setupUrl = url && (await setupLink(settings.home, url));
    if (json) console.log(JSON.stringify({ url, setupUrl, service, pid: process.pid, home: settings.home }));
    else
      console.log(
        url ? welcome(publicUrl ?? url, settings.home, setupUrl) : `The ${service} service is running.`,
      );
  }

  keepCallsYoung();
  await stopRequested;
  removeServerFile(settings.home);
  await running.stop(hurry);
  await flushTraces?.();
  process.exit(0);
}

/** There is none once the owner has a password, or while auth runs from another home. */
function setupLink(home: string, url: string): Promise<string | undefined> {
  return createHostLink(home, url, { onlySetup: true }).then(
    ({ link }) => link,
    () => undefined,
  );
}

async function start(
  { service, split, healthPort }: StartOptions,
  settings: Settings,
): Promise<RunningService> {
  assertNoUnfinishedRestore(settings.home);
  if (service) {
    const natsUrl = process.env.NATS_URL;
    if (!natsUrl) throw new SluiceError('invalid_setting', '--service needs NATS_URL to say where NATS is.');
    if (service === 'gateway') await checkAddress(settings.address);
    prepareHome(settings.home);
    const nats = {
      url: natsUrl,
      password: settings.credentials?.natsPassword,
      caFile: process.env.NATS_CA_FILE || undefined,
    };
    return (await import('./services.ts')).startOnNats(service, nats, settings, healthPort);
  }
  if (healthPort !== undefined)
    throw new SluiceError(
      'invalid_setting',
      '--health-port is for --service. The gateway has /healthz on --port.',
    );
  await checkAddress(settings.address);
  prepareHome(settings.home);
  lockHome(settings.home);
  return split
    ? (await import('./split.ts')).startSplit(settings)
    : (await import('./services.ts')).startEmbedded(settings);
}
