import { hash } from 'node:crypto';
import type { AuditRow } from './audit.row.ts';

/** The columns that the chain covers, in the order in which it does. Stored logs depend on this order. */
export const CHAINED_COLUMNS = [
  'workspace',
  'seq',
  'time',
  'kind',
  'agent',
  'person',
  'credentialId',
  'source',
  'tool',
  'endpoint',
  'target',
  'outcome',
  'code',
  'durationMs',
  'argumentsHash',
  'completes',
] as const satisfies (keyof AuditRow)[];

/** A place in the chain: just after the record `seq`. */
export interface Position {
  seq: number;
  link: string;
}

export const ORIGIN: Position = { seq: 0, link: '' };

/** A workspace's keyed hashes. Without the key, which stays in the vault, nobody can make one that verifies. */
export class Chain {
  constructor(private readonly key: string) {}

  hashArguments(digest: string): string {
    return this.keyed('arguments:', digest);
  }

  /** The link of a record with these values, after the record whose link is `previous`. */
  link(previous: string, values: unknown[]): string {
    return this.keyed('link:', previous + JSON.stringify(values));
  }

  /** Vouches for where the log ends, so that its newest records cannot be cut off. */
  sealHead({ seq, link }: Position): string {
    return this.keyed('head:', `${seq} ${link}`);
  }

  /** Vouches for where retention has cut the log, and for the setting that allowed it. */
  sealBase({ seq, link, keepSeconds }: Position & { keepSeconds: number | null }): string {
    return this.keyed('base:', `${seq} ${link} ${keepSeconds}`);
  }

  /** Vouches for a part of a digest, so that no altered one can keep records out of a search. */
  sealDigest(stretch: number, part: 'span' | 'tallies', text: string): string {
    return this.keyed(`${part}:`, `${stretch} ${text}`);
  }

  // Cut to half its length, a hash cannot be extended, so a key in front makes a sound MAC. It costs a third of
  // Node's HMAC.
  private keyed(purpose: string, text: string): string {
    return hash('sha256', this.key + purpose + text, 'base64url').slice(0, 22);
  }
}
