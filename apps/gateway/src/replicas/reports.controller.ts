import { Controller, type OnModuleDestroy } from '@nestjs/common';
import { Bus, BusServer, Hears } from '@sluice/bus';
import { gatewayReport, type PayloadOf, type UsageReport } from '@sluice/contracts';
import { RateLimiter } from '../calls/rate-limiter.ts';
import { Peers } from './peers.ts';

const REPORT_EVERY_MS = 1000;

type Report = PayloadOf<typeof gatewayReport>;

/** Tells the other gateways that this one runs and what agents use here, and hears the same of them. */
@Controller()
export class ReportsController implements OnModuleDestroy {
  private reporting: NodeJS.Timeout | undefined;

  constructor(
    private readonly bus: Bus,
    private readonly peers: Peers,
    private readonly limiter: RateLimiter,
    server: BusServer,
  ) {
    if (bus.hasReplicas) server.onceListening.push(() => this.begin());
  }

  private begin(): void {
    const reportAll = (): void => this.send('complete', this.limiter.reportAll());
    this.limiter.onUrgent = (usage) => this.send('partial', [usage]);
    this.peers.on('joined', reportAll).on('left', (instance) => this.limiter.hear(instance, [], true));
    this.reporting = setInterval(() => {
      this.peers.forgetSilent();
      reportAll();
    }, REPORT_EVERY_MS);
    reportAll();
  }

  onModuleDestroy(): void {
    if (this.reporting) this.send('last', this.limiter.reportAll());
    clearInterval(this.reporting);
    this.reporting = undefined;
  }

  @Hears(gatewayReport)
  hear({ instance, usage, kind }: Report): void {
    if (instance === this.bus.instance) return;
    this.peers.heardFrom(instance);
    this.limiter.hear(instance, usage, kind === 'complete');
    if (kind === 'last') this.peers.forget(instance);
  }

  private send(kind: Report['kind'], usage: UsageReport[]): void {
    if (this.reporting) this.bus.announce(gatewayReport, { instance: this.bus.instance, usage, kind });
  }
}
