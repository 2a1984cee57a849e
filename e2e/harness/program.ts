import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { eventually, onCleanUp } from '@sluice/testing';

const MAX_START_MS = 150_000;

export type Variables = Record<string, string>;

export interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

export function projectFile(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

/** One run of the built `sluice` command, perhaps through a `launcher` that executes it. Of this process's variables it gets only PATH. */
export class Program {
  readonly child: ChildProcess;
  stdout = '';
  stderr = '';
  private readonly exited: Promise<unknown>;
  private readonly closed: Promise<unknown>;

  constructor(args: string[], env: Variables, launcher: string[] = []) {
    const command = projectFile('dist/sluice.js');
    if (!existsSync(command)) throw new Error('Sluice is not built. Run: npm run build');
    const [program, ...words] = [...launcher, process.execPath, command, ...args];
    this.child = spawn(program!, words, {
      env: { PATH: process.env.PATH, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    this.child.stdout!.setEncoding('utf8').on('data', (text: string) => (this.stdout += text));
    this.child.stderr!.setEncoding('utf8').on('data', (text: string) => (this.stderr += text));
    this.exited = once(this.child, 'exit');
    this.closed = once(this.child, 'close');
    onCleanUp(() => this.stop());
  }

  get running(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  /** Resolves once a server has started, by its own word unless `isReady` knows better. Fails with all its output. */
  async started(isReady = (): boolean => this.stdout.includes('is running')): Promise<void> {
    const failure = (): Error => new Error(`Sluice did not start:\n${this.stdout}${this.stderr}`);
    await eventually(() => {
      if (this.running && !isReady()) throw failure();
    }, MAX_START_MS);
    if (this.running) return;
    await this.closed;
    throw failure();
  }

  async ended(): Promise<Ended> {
    await this.closed;
    return { code: this.child.exitCode, stdout: this.stdout, stderr: this.stderr };
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    this.child.kill(signal);
    await this.exited;
  }
}
