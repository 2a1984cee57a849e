import { SluiceError } from '@sluice/contracts';

/** The database did not answer. The caller learns nothing of where it is: the cause is for the operator. */
export class Outage extends SluiceError {
  override readonly cause: Error;

  constructor(
    cause: unknown,
    readonly mayHaveCommitted: boolean = false,
  ) {
    const advice = mayHaveCommitted ? 'The change may or may not have been saved.' : 'Try again shortly.';
    super(
      mayHaveCommitted ? 'outcome_unknown' : 'service_unavailable',
      `Sluice's database is not answering. ${advice}`,
    );
    // A name with several addresses fails with an error for each, and no message of its own.
    this.cause = (cause instanceof AggregateError ? cause.errors[0] : cause) as Error;
  }
}

/** Whether a write that failed with `error` may be saved all the same, so that what it refers to must stay. */
export function mayHaveCommitted(error: unknown): boolean {
  return error instanceof Outage && error.mayHaveCommitted;
}
