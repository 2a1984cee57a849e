import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { type Failure, SluiceError } from '@sluice/contracts';

/** Marks a process that `start --split` launched, as opposed to any other parent with a message channel. */
export const SUPERVISED = 'SLUICE_SUPERVISED';

interface Report {
  url?: string;
  failure?: Failure;
}

export function isSupervised(): boolean {
  return !!process.env[SUPERVISED];
}

/** False if the process is told to stop first. */
export function hearTurn(stopRequested: Promise<unknown>): Promise<boolean> {
  return Promise.race([once(process, 'message').then(() => true), stopRequested.then(() => false)]);
}

/** Reports how the start went. False when there is no supervisor to tell. */
export async function tellSupervisor(
  news: { ready: { url?: string } } | { failed: Error },
): Promise<boolean> {
  if (!isSupervised()) return false;
  const report: Report = 'ready' in news ? { url: news.ready.url } : { failure: failureOf(news.failed) };
  await new Promise((sent) => process.send?.(report, sent));
  return true;
}

/** Lets a service start. Resolves with the URL that it listens on, if any; rejects with the cause of a failure. */
export function giveTurn(name: string, child: ChildProcess): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    child.once('message', ({ url, failure }: Report) =>
      failure ? reject(SluiceError.from(failure)) : resolve(url),
    );
    const ended = (): void => reject(new Error(`The ${name} service ended while starting.`));
    child.once('disconnect', ended);
    child.send('start', (error) => error && ended());
  });
}

function failureOf(error: Error): Failure {
  return error instanceof SluiceError ? error.toFailure() : { code: 'internal', message: error.message };
}
