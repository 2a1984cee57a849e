import { Module } from '@nestjs/common';
import { ConnectorsController } from './connectors.controller.ts';
import { Host } from './host.ts';
import { IconsController } from './icons/icons.controller.ts';
import { Continuations } from './asking/continuations.ts';
import { ConnectionPool } from './pool/connection-pool.ts';
import { WebhookController } from './webhook/webhook.controller.ts';

@Module({
  controllers: [ConnectorsController, WebhookController, IconsController],
  providers: [ConnectionPool, Continuations, Host],
})
export class ConnectorsModule {}
