import { Controller } from '@nestjs/common';
import { Handles } from '@sluice/bus';
import {
  deleteNamedSecrets,
  deleteOwnedSecrets,
  deleteSecrets,
  getAuditKey,
  getSecretNames,
  type InputOf,
  openOwnedSecret,
  openSecrets,
  pingVault,
  type OwnedBinding,
  type SecretBinding,
  type Secrets,
  storeOwnedSecret,
  storeSecrets,
  swapSecrets,
} from '@sluice/contracts';
import { SecretStore } from './secret.store.ts';

@Controller()
export class SecretsController {
  constructor(private readonly secrets: SecretStore) {}

  @Handles(storeSecrets)
  store({ secrets, ...binding }: InputOf<typeof storeSecrets>): Promise<void> {
    return this.secrets.store({ ...binding, ownerId: null }, secrets);
  }

  @Handles(openSecrets)
  open(binding: SecretBinding): Promise<Secrets> {
    return this.secrets.open({ ...binding, ownerId: null });
  }

  @Handles(swapSecrets)
  swap({
    expected,
    secrets,
    workspace,
    sourceId,
    destination,
  }: InputOf<typeof swapSecrets>): Promise<boolean> {
    return this.secrets.swap({ workspace, sourceId, ownerId: null, destination }, expected, secrets);
  }

  @Handles(getSecretNames)
  names(binding: SecretBinding): Promise<string[]> {
    return this.secrets.names(binding);
  }

  @Handles(deleteSecrets)
  delete({ workspace, sourceId }: InputOf<typeof deleteSecrets>): Promise<void> {
    return this.secrets.delete(workspace, sourceId);
  }

  @Handles(deleteNamedSecrets)
  deleteNamed({ names, ...binding }: InputOf<typeof deleteNamedSecrets>): Promise<void> {
    return this.secrets.deleteNamed({ ...binding, ownerId: null }, names);
  }

  @Handles(pingVault)
  ping(): void {}

  @Handles(storeOwnedSecret)
  storeOwned({ value, ...binding }: InputOf<typeof storeOwnedSecret>): Promise<void> {
    return this.secrets.store(binding, { value });
  }

  @Handles(openOwnedSecret)
  async openOwned(binding: OwnedBinding): Promise<string | null> {
    return (await this.secrets.open(binding)).value ?? null;
  }

  @Handles(deleteOwnedSecrets)
  deleteOwned({ workspace, sourceId, ownerId }: InputOf<typeof deleteOwnedSecrets>): Promise<void> {
    return this.secrets.deleteOwned(workspace, sourceId, ownerId);
  }

  @Handles(getAuditKey)
  auditKey({ workspace }: InputOf<typeof getAuditKey>): Promise<string> {
    return this.secrets.auditKey(workspace);
  }
}
