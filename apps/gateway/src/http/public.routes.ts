import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import { type JsonObject, openApiDocument, pingConnectors, pingLibrary } from '@sluice/contracts';
import { Drain, VERSION } from '@sluice/runtime';
import type { FastifyInstance } from 'fastify';
import { Freshness } from '../freshness/freshness.ts';
import { llmsText } from '../mcp/instructions.ts';
import { stopping } from '../stopping/stopping.ts';
import { PublicAddress } from './public-address.ts';
import { PUBLIC, type Routes } from './route.ts';

const PING_TIMEOUT_MS = 1000;

/** What says how Sluice is and how to use it. None of it needs a credential. */
@Injectable()
export class PublicRoutes implements Routes {
  private openApi: JsonObject | undefined;

  constructor(
    private readonly address: PublicAddress,
    private readonly freshness: Freshness,
    private readonly bus: Bus,
    private readonly drain: Drain,
  ) {}

  addTo(app: FastifyInstance): void {
    app.get('/healthz', PUBLIC, () => ({ status: 'ok' }));
    app.get('/readyz', PUBLIC, () => this.readiness());
    app.get('/openapi.json', PUBLIC, () => (this.openApi ??= openApiDocument(VERSION, this.address.url)));
    app.get('/llms.txt', PUBLIC, () => llmsText(this.address.url));
  }

  private async readiness(): Promise<JsonObject> {
    if (this.drain.hasBegun) throw stopping();
    this.freshness.assertConfirmed();
    await Promise.all(
      [pingConnectors, pingLibrary].map((ping) =>
        this.bus.request(ping, null, { timeoutMs: PING_TIMEOUT_MS }),
      ),
    );
    return { status: 'ready' };
  }
}
