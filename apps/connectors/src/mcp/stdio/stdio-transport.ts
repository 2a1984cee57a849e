import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import { fillSecrets, type LocalMcp, type Secrets, stringifyJson } from '@sluice/contracts';
import type { Facilities } from '../../connector.ts';
import { SecretMask } from '../../failures/secret-mask.ts';
import { SourceFailure } from '../../failures/source-failure.ts';
import { LineSplitter } from '../../framing/line-splitter.ts';
import { Pace } from '../../framing/pace.ts';
import { responseIdIn } from '../envelope.ts';
import { type PendingRequest, SourceTransport } from '../source-transport.ts';
import { asUser } from './as-user.ts';
import { diagnoseExit, diagnoseSpawn, NOT_READING } from './diagnose-process.ts';
import { environmentOf } from './environment.ts';
import { StderrTail } from './stderr-tail.ts';

const SENT = Promise.resolve();
/** How long a dead process's pipes may take to empty. One of its children may hold them open. */
const LAST_WORDS_MS = 300;
/** Calls that timed out stay in the pipe of a process that has stopped reading. */
const MAX_UNREAD_CHARS = 256 * 1024 * 1024;

/** A local process that speaks one JSON-RPC message a line. */
export class StdioTransport extends SourceTransport {
  private readonly stderr = new StderrTail(this.mask);
  private child?: ChildProcess;
  private queued = '';

  constructor(
    private readonly mcp: LocalMcp,
    private readonly secrets: Secrets,
    private readonly facilities: Facilities,
  ) {
    super(facilities.limits, new SecretMask(Object.values(secrets)));
  }

  async start(): Promise<void> {
    const { mcp, secrets } = this;
    if (this.closing) throw new Error('The transport was closed before it started.');
    const { processes, localUser } = this.facilities;
    const args = mcp.args.map((arg) => fillSecrets(arg, secrets));
    try {
      const asked = { command: mcp.command, args, env: environmentOf(mcp, secrets) };
      const launch = localUser ? asUser(localUser, asked) : asked;
      this.child = processes.spawn(launch.command, launch.args, {
        cwd: mcp.cwd,
        env: launch.env,
        stdio: 'pipe',
      });
      await once(this.child, 'spawn');
    } catch (error) {
      throw new SourceFailure(diagnoseSpawn((error as NodeJS.ErrnoException).code, mcp));
    }
    this.watch(this.child);
  }

  override stderrTail(): string | undefined {
    return this.stderr.read();
  }

  protected transmit(message: JSONRPCMessage, request?: PendingRequest): Promise<void> {
    const line = `${stringifyJson(message)}\n`;
    const stdin = this.child!.stdin!;
    if (request && stdin.writableLength > MAX_UNREAD_CHARS) {
      this.fail(request.id, new SourceFailure(NOT_READING));
    } else if (this.queued === '' && this.pending.size <= 1) {
      stdin.write(line, (error) => error && this.failUnsent(request));
    } else {
      // While other calls are open, more are likely in this turn of the event loop: one write takes them all.
      if (this.queued === '') setImmediate(() => this.flush());
      this.queued += line;
    }
    return SENT;
  }

  protected async release(): Promise<void> {
    if (!this.child) return;
    await this.facilities.processes.end(this.child);
    this.child.stdout?.destroy();
    this.child.stderr?.destroy();
  }

  private flush(): void {
    this.child!.stdin!.write(this.queued);
    this.queued = '';
  }

  /** The process died just before the call. A handshake waits for the exit code instead. */
  private failUnsent(request: PendingRequest | undefined): void {
    if (request?.settle) this.fail(request.id, this.exitFailure().with({ stale: true }));
  }

  private watch(child: ChildProcess): void {
    const lines = new LineSplitter(this.limits.resultBytes, {
      onLine: (line) => this.receive(line),
      onOversized: (start, end) => this.failOversized(responseIdIn(start, end)),
    });
    const pace = new Pace(child.stdout!, lines, this.pending);
    const stderrPace = new Pace(child.stderr!, this.stderr);
    const finish = (): void => {
      lines.flush();
      this.lose(this.exitFailure(), child.exitCode === 0);
    };
    const finishSoon = (): void => void setTimeout(finish, LAST_WORDS_MS).unref();

    // A broken pipe is followed by the exit, which names the cause.
    for (const pipe of child.stdio) pipe?.on('error', () => {});
    child.stdout!.on('data', (chunk: Buffer) => pace.push(chunk)).once('end', finishSoon);
    child.stderr!.setEncoding('utf8').on('data', (text: string) => stderrPace.push(text));
    child.once('exit', finishSoon).once('close', finish);
  }

  private exitFailure(): SourceFailure {
    const { exitCode, signalCode } = this.child!;
    return new SourceFailure(diagnoseExit(exitCode, signalCode, this.mcp), {
      stderrTail: this.stderr.read(),
    });
  }
}
