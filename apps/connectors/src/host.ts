import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Bus, BusServer } from '@sluice/bus';
import { type RelayReply, type RelayRequest, runnerAddressOf, runnerStarted } from '@sluice/contracts';
import { Cancellation, Drain, newId, Settings } from '@sluice/runtime';
import type { CallContext } from './connector.ts';
import { ConnectionPool } from './pool/connection-pool.ts';

/** This replica among the others: where it is found, and what it hands over when it stops. */
@Injectable()
export class Host implements OnApplicationBootstrap {
  /** Unlike the bus's `instance`, it is given up as soon as the replica begins to stop, so its connections move. */
  readonly address: string = newId('host');
  private readonly stopping = new Cancellation();

  constructor(
    private readonly bus: Bus,
    private readonly settings: Settings,
    private readonly pool: ConnectionPool,
    server: BusServer,
    drain: Drain,
  ) {
    server.answerAt(this.address);
    server.answerAt(runnerAddressOf(settings.runner));
    drain.add({ begin: () => this.stopping.abort(), cutOff: () => pool.endAll() });
  }

  onApplicationBootstrap(): void {
    this.bus.announce(runnerStarted, { runner: this.settings.runner });
  }

  /** A watch has no end to wait for. It ends early, and its gateway renews it at another replica. */
  async watch(request: RelayRequest, context: CallContext): Promise<RelayReply> {
    const signal = new Cancellation();
    const end = (): void => signal.abort();
    for (const cause of [this.stopping, context.signal]) {
      if (cause?.aborted) end();
      cause?.addEventListener('abort', end);
    }
    try {
      return await this.pool.relay(request, { ...context, signal });
    } finally {
      this.stopping.removeEventListener('abort', end);
    }
  }
}
