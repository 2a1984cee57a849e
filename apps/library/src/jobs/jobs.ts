import { once } from 'node:events';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { Injectable } from '@nestjs/common';
import { SluiceError } from '@sluice/contracts';
import pLimit from 'p-limit';
import type * as JobList from './job-list.ts';
import type { Order, Outcome } from './worker.ts';

type Job = typeof JobList;

/** tools/bundle.js puts it beside this code. */
const WORKER_FILE = new URL('library-worker.js', import.meta.url);
const MAX_LENGTH_IN_PLACE = 8192;
/** The parser reads the following lines again for each quote, so its sign counts as this many characters. */
const QUOTE_LENGTH = 200;
/** Text can be written to make these slow. They have threads of their own, so that no other job waits for them. */
const PARSING = new Set<keyof Job>(['editSection', 'readPart']);
const MAX_LENGTH_BETWEEN_TURNS = 65_536;
const WORKERS = 2;
const MAX_JOB_SECONDS = 30;
const MAX_HEAP_MIB = 1024;
const IDLE_MS = 60_000;

/** Runs the work whose time depends on a file's text. A long text goes to another thread, so it stalls no call. */
@Injectable()
export class Jobs {
  private readonly parsers = pLimit(WORKERS);
  private readonly others = pLimit(WORKERS);
  private readonly idle = new Map<Worker, NodeJS.Timeout>();
  private list: Promise<Job> | undefined;
  private lengthSinceTurn = 0;

  async run<Name extends keyof Job>(
    name: Name,
    ...given: Parameters<Job[Name]>
  ): Promise<ReturnType<Job[Name]>> {
    const [inTurn, quoteLength] = PARSING.has(name) ? [this.parsers, QUOTE_LENGTH] : [this.others, 0];
    const length = lengthOf(given, quoteLength);
    if (length > MAX_LENGTH_IN_PLACE)
      return inTurn(() => this.runInWorker({ name, given })) as Promise<ReturnType<Job[Name]>>;
    // SQLite answers without a turn of the event loop, so many small jobs would add up to one long stall.
    if ((this.lengthSinceTurn += length) > MAX_LENGTH_BETWEEN_TURNS) {
      this.lengthSinceTurn = 0;
      await yieldTurn();
    }
    this.list ??= loadList();
    const job = (await this.list)[name];
    return (job as (...values: unknown[]) => ReturnType<Job[Name]>)(...given);
  }

  private async runInWorker(order: Order): Promise<unknown> {
    const worker = this.takeWorker();
    let outcome: Outcome;
    try {
      worker.postMessage(order);
      [outcome] = (await once(worker, 'message', {
        signal: AbortSignal.timeout(MAX_JOB_SECONDS * 1000),
      })) as [Outcome];
    } catch (error) {
      await worker.terminate();
      const { code } = error as NodeJS.ErrnoException;
      if (code !== 'ABORT_ERR' && code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      const cost = code === 'ABORT_ERR' ? `${MAX_JOB_SECONDS} s` : `${MAX_HEAP_MIB} MiB of memory`;
      throw new SluiceError(
        'unreadable_file',
        `Working through the file takes more than ${cost}. Split it up.`,
      );
    }
    this.idle.set(worker, setTimeout(() => this.retire(worker), IDLE_MS).unref());
    if ('failure' in outcome) throw SluiceError.from(outcome.failure);
    return outcome.result;
  }

  private takeWorker(): Worker {
    for (const [worker, timer] of this.idle) {
      clearTimeout(timer);
      this.idle.delete(worker);
      return worker;
    }
    const worker = new Worker(WORKER_FILE, { resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MIB } });
    worker.unref();
    return worker;
  }

  private retire(worker: Worker): void {
    this.idle.delete(worker);
    void worker.terminate();
  }
}

function lengthOf(value: unknown, quoteLength: number): number {
  if (typeof value === 'string')
    return value.length + quoteLength * (value.slice(0, MAX_LENGTH_IN_PLACE).split('>').length - 1);
  return typeof value === 'object' && value
    ? Object.values(value).reduce((sum: number, each) => sum + lengthOf(each, quoteLength), 0)
    : 0;
}

/** Outside the class, where TypeScript 6 would leave the path's extension as it is. */
function loadList(): Promise<Job> {
  return import('./job-list.ts');
}
