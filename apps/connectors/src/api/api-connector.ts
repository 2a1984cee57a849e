import type { ApiConfig, Secrets } from '@sluice/contracts';
import type { Connection, Connector, Facilities } from '../connector.ts';
import type { SecretKeeper } from '../pool/secret-keeper.ts';
import { ApiConnection } from './api-connection.ts';

/** Reaches any HTTP service. There is no handshake: a connection contacts the API with its first call or test. */
export class ApiConnector implements Connector {
  readonly isLocal = false;

  constructor(
    private readonly config: ApiConfig,
    private readonly facilities: Facilities,
    private readonly keeper: SecretKeeper,
  ) {}

  async connect(secrets: Secrets): Promise<Connection> {
    return new ApiConnection(this.config, secrets, this.facilities, this.keeper);
  }
}
