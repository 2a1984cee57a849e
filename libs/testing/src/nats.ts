import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onCleanUp, temporaryFolder } from './clean-up.ts';
import { eventually } from './eventually.ts';
import { freePort } from './ports.ts';
import { describeNeeding, findProgram } from './programs.ts';

const NATS_SERVER = findProgram('nats-server');

export const describeWithNats = describeNeeding(
  NATS_SERVER,
  'nats-server. Install it: apt install nats-server, or brew install nats-server',
);

/** A nats-server on loopback, with `settings` in its own format. It keeps its port across restarts. */
export class Nats {
  url = '';
  private readonly folder = temporaryFolder();
  private server: ChildProcess | undefined;
  private exited: Promise<unknown> = Promise.resolve();

  constructor(private readonly settings: string = '') {
    onCleanUp(() => this.stop());
  }

  async start(): Promise<void> {
    if (this.server?.exitCode === null && this.server.signalCode === null) return;
    const config = join(this.folder, 'nats.conf');
    const listen = `listen: "127.0.0.1:${this.url ? new URL(this.url).port : await freePort()}"`;
    writeFileSync(config, `${listen}\nports_file_dir: ${JSON.stringify(this.folder)}\n${this.settings}\n`);
    this.server = spawn(NATS_SERVER!, ['--config', config], { stdio: 'ignore' });
    this.exited = once(this.server, 'exit');
    this.url = await eventually(() => {
      const file = readdirSync(this.folder).find((name) => name.endsWith(`_${this.server!.pid}.ports`));
      if (!file) throw new Error('nats-server did not start');
      return (JSON.parse(readFileSync(join(this.folder, file), 'utf8')) as { nats: [string] }).nats[0];
    });
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    this.server?.kill(signal);
    await this.exited;
  }
}

/** Starts one, and gives its URL. */
export async function startNats(settings?: string): Promise<string> {
  const nats = new Nats(settings);
  await nats.start();
  return nats.url;
}
