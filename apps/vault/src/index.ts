import { Module } from '@nestjs/common';
import { messageService, replicaCheck, type StartService } from '@sluice/bus';
import { provideDatabase } from '@sluice/database';
import { Keyring } from './keys/keyring.ts';
import { RootKeys } from './keys/root-keys.ts';
import { RollCall } from './rotation/roll-call.ts';
import { RotationController } from './rotation/rotation.controller.ts';
import { Rotation } from './rotation/rotation.ts';
import { SecretStore } from './secrets/secret.store.ts';
import { SecretsController } from './secrets/secrets.controller.ts';
import { schema } from './storage/schema.ts';

@Module({
  imports: [replicaCheck('vault')],
  controllers: [SecretsController, RotationController],
  providers: [provideDatabase(schema), RootKeys, Keyring, SecretStore, RollCall, Rotation],
})
class VaultModule {}

export const start: StartService = messageService(VaultModule);
export { rootKeyIdIn } from './keys/root-key-id.ts';
export { RootKeys } from './keys/root-keys.ts';
