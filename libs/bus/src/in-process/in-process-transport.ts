import type { ReadPacket } from '@nestjs/microservices';
import type { ServiceName } from '@sluice/contracts';
import { Bus } from '../bus.ts';
import { BusServer, type Respond } from '../bus-server.ts';
import { type BusRequest, NO_RESPONDERS } from '../request.ts';
import type { BusEnds, Transport } from '../transport.ts';

type Servers = Map<ServiceName, InProcessServer>;

/** Joins services that share a process. Messages pass by reference. */
export class InProcessTransport implements Transport {
  private readonly servers: Servers = new Map();

  async join(service: ServiceName): Promise<BusEnds> {
    return {
      client: new InProcessClient(service, this.servers),
      server: new InProcessServer(service, this.servers),
    };
  }
}

class InProcessServer extends BusServer {
  constructor(
    private readonly self: ServiceName,
    private readonly servers: Servers,
  ) {
    super();
  }

  listen(ready: () => void): void {
    this.servers.set(this.self, this);
    ready();
  }

  close(): void {
    this.servers.delete(this.self);
  }

  take(
    pattern: string,
    { to, input, timeoutMs, signal, wantsUpdates, origin }: BusRequest,
    respond: Respond,
  ): boolean {
    const handler = this.messageHandlers.get(pattern);
    if (!handler || (to !== undefined && to !== this.instance && !this.addresses.includes(to))) return false;
    const update = wantsUpdates ? (response: unknown): void => respond({ response }) : undefined;
    this.answer(handler, input, { deadline: performance.now() + timeoutMs, signal, update, origin }, respond);
    return true;
  }

  hear(pattern: string, payload: unknown): void {
    this.deliver(pattern, payload);
  }

  unwrap<T>(): T {
    return this.servers as T;
  }
}

class InProcessClient extends Bus {
  readonly hasReplicas = false;

  constructor(
    self: ServiceName,
    private readonly servers: Servers,
  ) {
    super(self);
  }

  async connect(): Promise<void> {}

  close(): void {}

  unwrap<T>(): T {
    return this.servers as T;
  }

  protected publish({ pattern, data }: ReadPacket<BusRequest>, callback: Respond): () => void {
    let listening = true;
    const taken = this.servers.get(data.service)?.take(pattern as string, data, (packet) => {
      if (!listening) return;
      listening = !packet.isDisposed;
      callback(packet);
    });
    if (!taken) callback({ err: NO_RESPONDERS, isDisposed: true });
    return () => (listening = false);
  }

  protected async dispatchEvent<T>({ pattern, data }: ReadPacket): Promise<T> {
    for (const server of this.servers.values()) server.hear(pattern as string, data);
    return undefined as T;
  }
}
