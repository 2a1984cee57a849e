import type { CallFigures, Outcome } from '@sluice/contracts';

/** A duration's rank among those of two significant digits: 0 to 99 ms, then 100, 110 and so on. */
export function rankOf(durationMs: number): number {
  if (durationMs < 100) return Math.max(0, durationMs);
  const zeros = String(durationMs).length - 2;
  return 90 * zeros + Math.round(durationMs / 10 ** zeros);
}

function durationOf(rank: number): number {
  const zeros = Math.max(0, Math.floor((rank - 10) / 90));
  return (rank - 90 * zeros) * 10 ** zeros;
}

// As many as a 32-bit duration needs.
const RANKS = rankOf(2 ** 31) + 1;

/** Which figures a call with some outcome counts in. */
type Bearing = Record<'isError' | 'isRefused' | 'isTimed', boolean>;

export function bearingOf(outcome: Outcome): Bearing {
  return {
    isError: outcome === 'error' || outcome === 'outcome_unknown',
    isRefused: outcome === 'refused',
    // Refused and held calls are answered at once, which would flatter their source.
    isTimed: outcome !== 'refused' && outcome !== 'held' && outcome !== 'cancelled',
  };
}

/** The figures of a group of calls, as they are added up. */
export class Figures {
  private calls = 0;
  private errors = 0;
  private refused = 0;
  private timed = 0;
  private readonly byRank = new Uint32Array(RANKS);

  add({ isError, isRefused, isTimed }: Bearing, rank: number, count: number): void {
    this.calls += count;
    if (isError) this.errors += count;
    if (isRefused) this.refused += count;
    if (!isTimed) return;
    this.timed += count;
    this.byRank[rank]! += count;
  }

  read(): CallFigures {
    const { calls, errors, refused } = this;
    return { calls, errors, refused, medianMs: this.percentile(50), p95Ms: this.percentile(95) };
  }

  private percentile(percent: number): number | null {
    if (this.timed === 0) return null;
    let left = Math.ceil((this.timed * percent) / 100);
    return durationOf(this.byRank.findIndex((count) => (left -= count) <= 0));
  }
}
