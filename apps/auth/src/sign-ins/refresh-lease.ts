import type { Database } from '@sluice/database';
import { newId } from '@sluice/runtime';
import { SignInRow } from './sign-in.row.ts';

const RENEW_MS = 500;
export const LOOK_MS = 50;
/** Three seconds' worth. Looks are counted, not time, so an outage or a stall that all share frees no lease. */
const MAX_UNCHANGED_LOOKS = 60;

type Outcome = Partial<Pick<SignInRow, 'version' | 'endedBecause'>>;

/** One request's claim to refresh a sign-in. Its holder keeps renewing it, so one that stands still has been left. */
export class RefreshLease {
  private readonly leaseOwner = newId('lease');
  private seen = { leaseRenewedAt: '', looks: 0 };
  private renewing?: NodeJS.Timeout;

  constructor(private readonly database: Database) {}

  /** Call it with the row as it is now, every `LOOK_MS`, until it succeeds. */
  async claim({ id, version, leaseRenewedAt }: SignInRow): Promise<boolean> {
    if (this.seen.leaseRenewedAt !== leaseRenewedAt) this.seen = { leaseRenewedAt, looks: 0 };
    if (leaseRenewedAt !== '' && ++this.seen.looks < MAX_UNCHANGED_LOOKS) return false;
    const { leaseOwner } = this;
    const { affected } = await this.database.write((manager) =>
      manager.update(SignInRow, { id, version, leaseRenewedAt }, { leaseOwner, leaseRenewedAt: now() }),
    );
    if (affected !== 1) return false;
    // The refresh goes on while the database is away: its tokens will exist nowhere else.
    this.renewing = setInterval(() => void this.update(id, { leaseRenewedAt: now() }), RENEW_MS).unref();
    return true;
  }

  async release({ id }: SignInRow, outcome: Outcome): Promise<void> {
    clearInterval(this.renewing);
    await this.update(id, { leaseOwner: null, leaseRenewedAt: '', ...outcome });
  }

  /** A lease that cannot be renewed or released ends by itself. */
  private async update(
    id: string,
    changes: Outcome & Partial<Pick<SignInRow, 'leaseOwner' | 'leaseRenewedAt'>>,
  ): Promise<void> {
    await this.database
      .write((manager) => manager.update(SignInRow, { id, leaseOwner: this.leaseOwner }, changes))
      .catch(() => {});
  }
}

function now(): string {
  return new Date().toISOString();
}
