import { Injectable } from '@nestjs/common';
import { type Caller, describeLimit, SluiceError, type UsageReport } from '@sluice/contracts';
import { Settings } from '@sluice/runtime';
import { Peers } from '../replicas/peers.ts';
import { isUrgent } from './tallies.ts';
import { Usage } from './usage.ts';

const STREAM_RETRY_SECONDS = 30;

/** Holds each agent to its limits over all gateways. It decides from what it has heard, and so never waits. */
@Injectable()
export class RateLimiter {
  /** Takes what cannot wait for the next complete report. */
  onUrgent: ((report: UsageReport) => void) | undefined;
  private readonly usage = new Map<string, Usage>();

  constructor(
    private readonly settings: Settings,
    private readonly peers: Peers,
  ) {}

  get hasRunningCalls(): boolean {
    return [...this.usage.values()].some(({ running }) => running.here > 0);
  }

  /** Counts a call or throws `rate_limited`. Call `end` on the result when the call is over. */
  admit({ agent, person }: Caller): Usage {
    const usage = this.usageOf((agent ?? person).id);
    const { minute, running } = usage;
    minute.advance();

    const { callsPerMinute, callsAtOnce } = this.settings.limits;
    if (minute.total >= callsPerMinute) {
      throw refusal(
        `calls a minute is ${describeLimit('callsPerMinute', callsPerMinute)}`,
        minute.secondsUntilRoom(callsPerMinute),
      );
    }
    if (running.total >= callsAtOnce)
      throw refusal(`calls at once is ${describeLimit('callsAtOnce', callsAtOnce)}`, 1);
    usage.begin();
    return usage;
  }

  /** Counts a stream or throws `rate_limited`. Gives what to call when it has closed. */
  admitStream({ agent, person }: Caller): () => void {
    const usage = this.usageOf((agent ?? person).id);
    const { openStreams } = this.settings.limits;
    if (usage.streams.total >= openStreams) {
      const limit = describeLimit('openStreams', openStreams);
      throw new SluiceError(
        'rate_limited',
        `Too many open streams: the limit for one agent is ${limit}. Close a client that is no longer in use.`,
        { retryAfterSeconds: STREAM_RETRY_SECONDS },
      );
    }
    usage.countStreams(1);
    return () => usage.countStreams(-1);
  }

  reportAll(): UsageReport[] {
    return [...this.usage.values()].flatMap((usage) => {
      const { isWorthReporting } = usage;
      const report = usage.report();
      return isWorthReporting ? report : [];
    });
  }

  hear(gateway: string, reports: UsageReport[], isComplete: boolean): void {
    const byId = new Map(reports.map((report) => [report.id, report]));
    for (const id of new Set([...byId.keys(), ...(isComplete ? this.usage.keys() : [])]))
      this.usageOf(id).hear(gateway, byId.get(id));
  }

  private usageOf(id: string): Usage {
    let usage = this.usage.get(id);
    if (!usage) this.usage.set(id, (usage = new Usage(id, (changed) => this.tellIfUrgent(changed))));
    return usage;
  }

  private tellIfUrgent(usage: Usage): void {
    const gateways = this.peers.count + 1;
    if (gateways === 1) return;
    const { callsPerMinute, callsAtOnce, openStreams } = this.settings.limits;
    if (
      isUrgent(usage.minute, callsPerMinute, gateways) ||
      isUrgent(usage.running, callsAtOnce, gateways) ||
      isUrgent(usage.streams, openStreams, gateways)
    )
      this.onUrgent?.(usage.report());
  }
}

function refusal(limit: string, retryAfterSeconds: number): SluiceError {
  const message = `Too many calls: the limit for ${limit}. Try again in ${retryAfterSeconds} s.`;
  return new SluiceError('rate_limited', message, { retryAfterSeconds });
}
