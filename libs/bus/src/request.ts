import type { ServiceName } from '@sluice/contracts';
import type { CancelSignal, Origin } from '@sluice/runtime';

/** A request as a transport carries it. */
export interface BusRequest {
  service: ServiceName;
  to?: string;
  input: unknown;
  timeoutMs: number;
  signal?: CancelSignal;
  wantsUpdates: boolean;
  origin?: Origin;
}

/** A handler's second argument. */
export interface BusContext<Update = never> {
  /** When the caller stops waiting, on the clock of `performance.now()`. */
  readonly deadline: number;
  /** Aborts when the caller cancels. The caller still waits for the answer, to learn the true outcome. */
  readonly signal?: CancelSignal;
  /** Set for a message that a call or an operation caused. */
  readonly origin?: Origin;
  /** Set only when the caller listens for updates. */
  readonly update?: (update: Update) => void;
}

/** A transport's word that no replica took the request, which is therefore safe to send again. */
export const NO_RESPONDERS = Symbol('no responders');
