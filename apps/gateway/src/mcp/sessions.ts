import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { type Caller, SluiceError } from '@sluice/contracts';
import { LRUCache } from 'lru-cache';
import { abilitiesDigitOf } from './client-abilities.ts';

const NONCE_LENGTH = 22;
const ENDED_SESSIONS_REMEMBERED = 10_000;

/**
 * Sessions for clients of the 2025 revisions. An id names its credential and grants nothing by itself, so no
 * gateway has to store it: it survives a restart, works on any replica, and costs nothing if it is never closed.
 */
@Injectable()
export class Sessions {
  private readonly ended = new LRUCache<string, true>({ max: ENDED_SESSIONS_REMEMBERED });

  get allEnded(): string[] {
    return [...this.ended.rkeys()];
  }

  /** The id starts with one digit for what the client declared it can do. */
  open(caller: Caller, capabilities: unknown): string {
    const abilities = abilitiesDigitOf(capabilities);
    return idOf((abilities + randomBytes(16).toString('base64url')).slice(0, NONCE_LENGTH), caller);
  }

  assertOwn(id: string, caller: Caller): void {
    if (id === idOf(id.slice(0, NONCE_LENGTH), caller) && !this.ended.has(id)) return;
    throw new SluiceError(
      'session_not_found',
      'This session has ended or is not yours. Initialize a new one.',
    );
  }

  end(id: string): void {
    this.ended.set(id, true);
  }
}

function idOf(nonce: string, { credentialId }: Caller): string {
  return `${nonce}.${credentialId}`;
}
