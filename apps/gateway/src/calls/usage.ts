import type { UsageReport } from '@sluice/contracts';
import { Gauge, Minute } from './tallies.ts';

/** One agent's calls and streams, at this gateway and at the others. */
export class Usage {
  readonly minute: Minute = new Minute();
  readonly running: Gauge = new Gauge();
  readonly streams: Gauge = new Gauge();
  private readonly byGateway = new Map<string, UsageReport>();

  constructor(
    readonly id: string,
    private readonly onChange: (usage: Usage) => void,
  ) {}

  get isWorthReporting(): boolean {
    const { minute, running, streams } = this;
    return minute.untold + running.here + streams.here > 0;
  }

  begin(): void {
    this.minute.add(1);
    this.minute.untold++;
    this.running.here++;
    this.onChange(this);
  }

  end(): void {
    this.running.here--;
    this.onChange(this);
  }

  countStreams(change: 1 | -1): void {
    this.streams.here += change;
    this.onChange(this);
  }

  /** Counts all of it as told. */
  report(): UsageReport {
    const { id, minute, running, streams } = this;
    const report = { id, calls: minute.untold, running: running.here, streams: streams.here };
    minute.untold = 0;
    running.told = running.here;
    streams.told = streams.here;
    return report;
  }

  /** Without a report, that gateway has nothing open. */
  hear(gateway: string, report: UsageReport | undefined): void {
    const before = this.byGateway.get(gateway);
    if (!before && !report) return;
    if (report) this.byGateway.set(gateway, report);
    else this.byGateway.delete(gateway);
    this.minute.advance();
    this.minute.add(report?.calls ?? 0);
    this.running.elsewhere += (report?.running ?? 0) - (before?.running ?? 0);
    this.streams.elsewhere += (report?.streams ?? 0) - (before?.streams ?? 0);
    this.onChange(this);
  }
}
