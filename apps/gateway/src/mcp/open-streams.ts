import type { RateLimiter } from '../calls/rate-limiter.ts';
import type { Visit } from './visit.ts';

/** The streams that clients hold open, bounded for each agent and found by session. */
export class OpenStreams<Stream extends { visit: Visit }> {
  /** Each with what gives its place back. */
  private readonly places = new Map<Stream, () => void>();
  private readonly bySession = new Map<string, Set<Stream>>();

  constructor(private readonly limiter: RateLimiter) {}

  get all(): Iterable<Stream> {
    return this.places.keys();
  }

  /** Throws `rate_limited`. */
  add(stream: Stream): void {
    const { caller, sessionId } = stream.visit;
    this.places.set(stream, this.limiter.admitStream(caller));
    if (sessionId)
      this.bySession.set(sessionId, (this.bySession.get(sessionId) ?? new Set<Stream>()).add(stream));
  }

  delete(stream: Stream): boolean {
    const { sessionId = '' } = stream.visit;
    const siblings = this.bySession.get(sessionId);
    if (siblings?.delete(stream) && siblings.size === 0) this.bySession.delete(sessionId);
    this.places.get(stream)?.();
    return this.places.delete(stream);
  }

  /** Oldest first. */
  ofSession(sessionId: string): Stream[] {
    return [...(this.bySession.get(sessionId) ?? [])];
  }
}
