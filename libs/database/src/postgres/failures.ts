import { SluiceError } from '@sluice/contracts';
import pg from 'pg';
import type { QueryFailedError } from 'typeorm';
import { Outage } from '../outage.ts';

// Connection lost, out of resources, cancelled or shutting down, lock not granted, idle for too long.
const PASSING_STATES = /^(08|53|57|55P03|25P03)/;
const TOO_LARGE = '54000';

/** Whether the fault lies with the server or the way to it, rather than with the statement or the login. */
export function isOutage(error: unknown): boolean {
  return !(error instanceof pg.DatabaseError) || PASSING_STATES.test(error.code ?? '');
}

export function connectionLost(): Outage {
  return new Outage(new Error('the connection was lost'));
}

/** What a statement that failed with `error` rejects with. */
export function failureOf(error: QueryFailedError, isCommit: boolean): Error {
  const cause = error.driverError ?? error;
  if (isOutage(cause)) return new Outage(cause, isCommit);
  if ((cause as pg.DatabaseError).code !== TOO_LARGE) return error;
  return new SluiceError(
    'invalid_input',
    'A name or address is too long to store: PostgreSQL indexes 2,700 bytes at most.',
  );
}
