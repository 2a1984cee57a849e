import { parentPort } from 'node:worker_threads';
import { type Failure, SluiceError } from '@sluice/contracts';
import * as list from './job-list.ts';

const jobs = { ...list };

export interface Order {
  name: keyof typeof jobs;
  given: unknown[];
}
export type Outcome = { result: unknown } | { failure: Failure };

parentPort!.on('message', ({ name, given }: Order) => {
  try {
    const result = (jobs[name] as (...values: unknown[]) => unknown)(...given);
    parentPort!.postMessage({ result } satisfies Outcome);
  } catch (error) {
    if (!(error instanceof SluiceError)) throw error;
    parentPort!.postMessage({ failure: error.toFailure() } satisfies Outcome);
  }
});
