import type { ChildProcess } from 'node:child_process';
import { delimiter } from 'node:path';
import { createInterface } from 'node:readline';
import { writeFileSync } from 'node:fs';
import { natsUsers } from '@sluice/bus';
import { type ServiceName, SluiceError } from '@sluice/contracts';
import type { ProcessGroups } from '@sluice/processes';
import { newSecret } from '@sluice/runtime';

const NOT_INSTALLED =
  '--split needs nats-server, which is not on PATH. Install it with `apt-get install nats-server` or ' +
  '`brew install nats-server`, or start without --split.';

/** A private nats-server on loopback. It keeps its port and passwords across restarts. */
export class NatsProcess {
  private readonly users = natsUsers(newSecret);
  private port = -1;

  constructor(
    private readonly groups: ProcessGroups,
    private readonly configFile: string,
  ) {}

  urlFor(service: ServiceName): string {
    const { password } = this.users.find(({ user }) => user === service)!;
    return `nats://${service}:${password}@127.0.0.1:${this.port}`;
  }

  async launch(): Promise<ChildProcess> {
    // In a file, since other users can read a process's arguments.
    const config = {
      host: '127.0.0.1',
      port: this.port,
      authorization: { users: this.users },
    };
    writeFileSync(this.configFile, JSON.stringify(config), { mode: 0o600 });
    const child = this.groups.spawn('nats-server', ['--config', this.configFile], {
      env: {
        // Debian installs it to sbin, which is often off PATH.
        PATH: [process.env.PATH, '/usr/sbin'].join(delimiter),
        // One thread carries far more than one gateway sends, and wakes no other for each message.
        GOMAXPROCS: '1',
      },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    this.port = await new Promise<number>((resolve, reject) => {
      let lastLine = '';
      child.once('error', () => reject(new SluiceError('invalid_setting', NOT_INSTALLED)));
      child.once('close', () => reject(new Error(`nats-server ended while starting: ${lastLine}`)));
      createInterface(child.stderr!).on('line', (line) => {
        lastLine = line;
        const listening = /Listening for client connections on \S+:(\d+)/.exec(line);
        if (listening) resolve(Number(listening[1]));
      });
    });
    return child;
  }
}
