import { Injectable } from '@nestjs/common';
import { Bus, BusServer } from '@sluice/bus';
import { type RelayReply, type RelayRequest, runnerAddressOf, runnerStarted } from '@sluice/contracts';
import { Cancellation, Drain, newId, Settings } from '@sluice/runtime';
import type { CallContext } from './connector.ts';
import { ConnectionPool } from './pool/connection-pool.ts';

/** This replica among the others: where it is found, and what it hands over when it stops. */
@Injectable()
export class Host {
  /** Unlike the bus's `instance`, it is given up as soon as the replica begins to stop, so its connections move. */
  readonly address: string = newId('host');
  private readonly stopping = new Cancellation();

  constructor(
    private readonly pool: ConnectionPool,
    bus: Bus,
    { runner }: Settings,
    server: BusServer,
    drain: Drain,
  ) {
    server.answerAt(this.address);
    server.answerAt(runnerAddressOf(runner));
    server.onceListening.push(() => bus.announce(runnerStarted, { runner }));
    drain.add({ begin: () => this.stopping.abort(), cutOff: () => pool.endAll() });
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
