import { Injectable } from '@nestjs/common';
import type { SessionState } from '@sluice/contracts';
import { LRUCache } from 'lru-cache';

const MAX_SESSIONS = 10_000;
const MAX_CHARS = 10_000_000;

/** Every gateway has a copy. Most sessions ask for nothing, and have no entry. */
@Injectable()
export class SessionStates {
  private readonly states = new LRUCache<string, SessionState>({
    max: MAX_SESSIONS,
    maxSize: MAX_CHARS,
    sizeCalculation: ({ uris = [] }) => uris.reduce((sum, { length }) => sum + length, 1),
  });

  get all(): [string, SessionState][] {
    return [...this.states.rentries()] as [string, SessionState][];
  }

  find(sessionId: string | undefined): SessionState | undefined {
    return sessionId === undefined || this.states.size === 0 ? undefined : this.states.get(sessionId);
  }

  urisOf(sessionId: string): string[] {
    return this.find(sessionId)?.uris ?? [];
  }

  change(sessionId: string, change: SessionState): void {
    this.states.set(sessionId, { ...this.find(sessionId), ...change });
  }

  end(sessionId: string): void {
    this.states.delete(sessionId);
  }
}
