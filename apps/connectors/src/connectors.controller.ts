import { Controller } from '@nestjs/common';
import { Bus, Handles, Hears } from '@sluice/bus';
import {
  type ConnectionRef,
  findHost,
  type Observation,
  pingConnectors,
  pingVault,
  probeSource,
  relay,
  type RelayReply,
  type RelayRequest,
  signInEnded,
  type SignInRef,
  type SourceHandle,
  sourceRetired,
} from '@sluice/contracts';
import type { CallContext } from './connector.ts';
import { Continuations } from './asking/continuations.ts';
import { Host } from './host.ts';
import { ConnectionPool } from './pool/connection-pool.ts';

/** Less than the gateway waits, so that the answer names the vault. */
const VAULT_PING_TIMEOUT_MS = 800;

@Controller()
export class ConnectorsController {
  constructor(
    private readonly pool: ConnectionPool,
    private readonly continuations: Continuations,
    private readonly host: Host,
    private readonly bus: Bus,
  ) {}

  @Handles(relay)
  relay(request: RelayRequest, context: CallContext): Promise<RelayReply> {
    if (request.method === 'resources/subscribe') return this.host.watch(request, context);
    return this.continuations.relay(request, context);
  }

  @Handles(findHost)
  findHost(): string {
    return this.host.address;
  }

  @Handles(probeSource)
  probe(ref: ConnectionRef): Promise<Observation> {
    return this.pool.probe(ref);
  }

  /** No source with a secret connects without the vault, which the gateway itself may not address. */
  @Handles(pingConnectors)
  async ping(): Promise<void> {
    await this.bus.request(pingVault, null, { timeoutMs: VAULT_PING_TIMEOUT_MS });
  }

  @Hears(signInEnded)
  endSignIn(signIn: SignInRef): Promise<void> {
    return this.pool.endSignIn(signIn);
  }

  @Hears(sourceRetired)
  retire(source: SourceHandle): Promise<void> {
    return this.pool.retire(source);
  }
}
