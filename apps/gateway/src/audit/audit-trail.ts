import {
  type AuditEntry,
  type Caller,
  type ErrorCode,
  type Outcome,
  SluiceError,
  stringifyJson,
} from '@sluice/contracts';
import { type Origin, sha256, toSluiceError } from '@sluice/runtime';
import { CallWatch } from '../monitoring/call-watch.ts';
import type { AuditLog } from './audit-log.ts';

export type Subject = Pick<AuditEntry, 'kind' | 'tool' | 'source' | 'endpoint' | 'target'>;

/** The records of one call. Its result or error may go out only once `finish` or `fail` has committed. */
export class AuditTrail {
  readonly watch: CallWatch;
  private readonly argumentsDigest: string;
  private startSeq: number | null = null;

  constructor(
    private readonly log: AuditLog,
    private readonly caller: Caller,
    readonly subject: Subject,
    args: unknown,
    origin?: Origin,
  ) {
    this.watch = new CallWatch(caller, subject, origin);
    this.argumentsDigest = sha256(stringifyJson(args ?? {}));
  }

  /** Anything but a read waits for this before it begins. */
  async start(): Promise<void> {
    this.startSeq = await this.finish('started');
  }

  finish(outcome: Outcome, code: ErrorCode | null = null): Promise<number> {
    const { workspace, agent, person, credentialId } = this.caller;
    const { kind, tool, source, endpoint, target } = this.subject;
    const entry: AuditEntry = {
      kind,
      agent: agent?.name ?? null,
      person: person.name,
      credentialId,
      source,
      tool,
      endpoint,
      target,
      outcome,
      code,
      durationMs: outcome === 'started' ? null : Math.round(this.watch.elapsedMs),
      argumentsDigest: this.argumentsDigest,
      completes: this.startSeq,
    };
    if (outcome !== 'started') this.watch.end(outcome, code);
    return this.log.append(workspace, entry).catch(() => {
      throw this.startSeq === null
        ? new SluiceError(
            'audit_unavailable',
            'The audit log cannot be written, so the call is refused. Try again shortly.',
          )
        : new SluiceError(
            'outcome_unknown',
            'The call was made, but the audit log cannot be written, so its result is withheld. Check its effect before you repeat it.',
          );
    });
  }

  /** Records `thrown`, and rejects with what the caller may learn of it. */
  async fail(thrown: unknown): Promise<never> {
    const error = toSluiceError(thrown, this.watch.origin?.requestId);
    if (error.code === 'audit_unavailable') this.watch.end('error', error.code);
    else await this.finish(outcomeOf(error), error.code);
    throw error;
  }
}

function outcomeOf({ code, mapping }: SluiceError): Outcome {
  if (code === 'cancelled' || code === 'outcome_unknown') return code;
  if (mapping.status === 202) return 'held';
  return mapping.status < 500 ? 'refused' : 'error';
}
