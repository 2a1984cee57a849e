import type { Diagnosis, Observation, RelayReply } from '@sluice/contracts';

const STATUSES: Partial<Record<Diagnosis['cause'], Observation['status']>> = {
  auth: 'needs_auth',
  local_disabled: 'local_disabled',
};

interface Circumstances {
  /** The source may have acted on the request. */
  reached?: boolean;
  /** The connection is worn out and the source saw nothing: a new one may succeed. */
  stale?: boolean;
  /** It says nothing about the source's health, so the status stands. */
  passing?: boolean;
  stderrTail?: string;
  /** The source's own answer, which the caller gets in place of an error. */
  reply?: RelayReply;
}

/** Why a source did not answer. `callError` makes of it what an agent may read. */
export class SourceFailure extends Error {
  override readonly name = 'SourceFailure';

  constructor(
    readonly diagnosis: Diagnosis,
    readonly circumstances: Circumstances = {},
  ) {
    super(diagnosis.summary);
  }

  with(circumstances: Circumstances): SourceFailure {
    return new SourceFailure(this.diagnosis, { ...this.circumstances, ...circumstances });
  }

  toObservation(): Observation {
    const { diagnosis, circumstances } = this;
    const status = STATUSES[diagnosis.cause] ?? 'failed';
    return { status, diagnosis, stderrTail: circumstances.stderrTail };
  }
}
