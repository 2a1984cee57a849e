const WINDOW_SECONDS = 60;

/** A count over all gateways, as far as this one knows it. */
interface Tally {
  readonly total: number;
  /** This gateway's part of it that the others have not been told of. */
  readonly untold: number;
}

/** The calls of the last minute, by the second. */
export class Minute implements Tally {
  total = 0;
  untold = 0;
  private readonly bySecond = new Uint32Array(WINDOW_SECONDS);
  private second = 0;

  advance(): void {
    const second = Math.floor(performance.now() / 1000);
    for (let next = Math.max(this.second, second - WINDOW_SECONDS) + 1; next <= second; next++) {
      this.total -= this.bySecond[next % WINDOW_SECONDS]!;
      this.bySecond[next % WINDOW_SECONDS] = 0;
    }
    this.second = second;
  }

  add(calls: number): void {
    this.bySecond[this.second % WINDOW_SECONDS]! += calls;
    this.total += calls;
  }

  secondsUntilRoom(limit: number): number {
    let left = this.total;
    for (let seconds = 1; seconds < WINDOW_SECONDS; seconds++) {
      left -= this.bySecond[(this.second + seconds) % WINDOW_SECONDS]!;
      if (left < limit) return seconds;
    }
    return WINDOW_SECONDS;
  }
}

/** What is open now. */
export class Gauge implements Tally {
  here = 0;
  told = 0;
  elsewhere = 0;

  get total(): number {
    return this.here + this.elsewhere;
  }

  get untold(): number {
    return this.here - this.told;
  }
}

/**
 * Whether the others must be told now. Each gateway keeps less than its share of the remaining room to itself, so
 * together they cannot pass the limit unawares. Far from the limit this is never true.
 */
export function isUrgent({ total, untold }: Tally, limit: number, gateways: number): boolean {
  return untold !== 0 && Math.abs(untold) * gateways >= limit - (total - untold);
}
