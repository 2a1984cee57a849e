import type { Server } from 'node:http';
import { Injectable } from '@nestjs/common';
import { type Cancellation, Drain } from '@sluice/runtime';
import { AuditLog } from '../audit/audit-log.ts';
import { RateLimiter } from '../calls/rate-limiter.ts';
import { RestRoutes } from '../http/rest.routes.ts';
import { Exchanges } from '../mcp/exchanges.ts';

/**
 * The port stays open until the requests that came before the signal are answered, since their clients may have
 * answers or cancellations to post. Then it closes, and those that came meanwhile finish.
 */
@Injectable()
export class HttpDrain {
  constructor(
    private readonly drain: Drain,
    private readonly exchanges: Exchanges,
    private readonly rest: RestRoutes,
    private readonly limiter: RateLimiter,
    private readonly audit: AuditLog,
  ) {}

  /** `close` is called again and again once it is time. */
  attach(server: Server, close: () => void): void {
    const underWay = (): { cancellation: Cancellation }[] => [
      ...this.exchanges.underWay.all,
      ...this.rest.underWay.all,
    ];
    let earlier = new Set<object>();
    this.drain.add({
      begin: () => {
        earlier = new Set(underWay());
        server.prependListener('request', (_request, response) => response.setHeader('connection', 'close'));
      },
      isBusy: () => {
        const requests = underWay();
        if (!requests.some((request) => earlier.has(request))) close();
        return requests.length > 0 || this.limiter.hasRunningCalls || this.audit.isCommitting;
      },
      cutOff: () => {
        close();
        for (const { cancellation } of underWay()) cancellation.abort();
      },
    });
  }
}
