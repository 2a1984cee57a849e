/** What ties work in any service to the HTTP request that caused it. It is passed by hand: AsyncLocalStorage costs a call a quarter. */
export interface Origin {
  requestId: string;
  /** The W3C trace context of the span that the work belongs under. Set only while Sluice traces. */
  traceparent?: string;
}

export interface Span {
  /** For the work that this span causes. */
  origin: Origin;
  end(attributes: Record<string, string | undefined>, errorCode?: string): void;
}

type StartSpan = (service: string, name: string, origin: Origin) => Span;

/** `startSpan` is set once traces have somewhere to go. */
export const tracing: { startSpan?: StartSpan } = {};
