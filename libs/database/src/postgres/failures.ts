import { SluiceError } from '@sluice/contracts';
import pg from 'pg';

// Connection lost, out of resources, cancelled or shutting down, lock not granted, idle for too long.
const PASSING_STATES = /^(08|53|57|55P03|25P03)/;

/** Whether the fault lies with the server or the way to it, rather than with the statement or the login. */
export function isOutage(error: unknown): boolean {
  return !(error instanceof pg.DatabaseError) || PASSING_STATES.test(error.code ?? '');
}

/** The caller learns nothing of where the database is. The cause is for the operator. */
export class Outage extends SluiceError {
  override readonly cause: Error;

  constructor(cause: unknown, inDoubt: boolean = false) {
    const advice = inDoubt ? 'The change may or may not have been saved.' : 'Try again shortly.';
    super('service_unavailable', `Sluice's database is not answering. ${advice}`);
    // A name with several addresses fails with an error for each, and no message of its own.
    this.cause = (cause instanceof AggregateError ? cause.errors[0] : cause) as Error;
  }
}
