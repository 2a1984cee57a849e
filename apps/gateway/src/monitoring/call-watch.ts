import type { AuditEntry, Caller, ErrorCode, Outcome } from '@sluice/contracts';
import { log, type Origin, type Span, tracing } from '@sluice/runtime';
import { callSeconds } from './metrics.ts';

type Subject = Pick<AuditEntry, 'kind' | 'tool' | 'source'>;

const MAX_NAME_LENGTH = 200;

/** What operators learn of one call: a metric, a span and a log line. None holds its arguments or result. */
export class CallWatch {
  /** For the messages that the call causes. */
  readonly origin: Origin | undefined;
  private readonly startedAt = performance.now();
  private readonly span: Span | undefined;

  constructor(
    private readonly caller: Caller,
    private readonly subject: Subject,
    origin: Origin | undefined,
  ) {
    const { kind, tool } = subject;
    this.span = origin && tracing.startSpan?.('gateway', `${kind} ${tool.slice(0, MAX_NAME_LENGTH)}`, origin);
    this.origin = this.span?.origin ?? origin;
  }

  get elapsedMs(): number {
    return performance.now() - this.startedAt;
  }

  end(outcome: Outcome, code: ErrorCode | null): void {
    const { workspace, agent } = this.caller;
    const { kind, source, tool } = this.subject;
    const { elapsedMs } = this;
    // An operation may name a source that does not exist, and each name would be a series of its own.
    const labels = { workspace, kind, source: kind === 'operation' ? '' : (source ?? ''), outcome };
    callSeconds.observe(labels, elapsedMs / 1000);

    const hasFailed = outcome === 'error' || outcome === 'outcome_unknown';
    this.span?.end(
      {
        'sluice.workspace': workspace,
        'sluice.agent': agent?.name,
        'sluice.source': source ?? undefined,
        'sluice.outcome': outcome,
      },
      hasFailed ? (code ?? 'tool_error') : undefined,
    );
    // A tool's own error result is the source's answer, and no trouble of Sluice's.
    const level = hasFailed && code ? 'warn' : 'debug';
    if (!log.isLevelEnabled(level)) return;
    const about = { workspace, agent: agent?.name, source, tool: tool.slice(0, MAX_NAME_LENGTH) };
    const ms = Math.round(elapsedMs);
    log[level]({ service: 'gateway', requestId: this.origin?.requestId, ...about, outcome, code, ms }, kind);
  }
}
