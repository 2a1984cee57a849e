import { Injectable } from '@nestjs/common';
import { SluiceError } from '@sluice/contracts';
import { Settings, sha256 } from '@sluice/runtime';
import type { FastifyInstance } from 'fastify';
import { Identities } from '../callers/identities.ts';
import type { Routes } from '../http/route.ts';
import { METRICS_TYPE, metricsText } from './metrics.ts';

/** It checks the credential itself: the metrics token is nobody's, and must work while auth is down. */
@Injectable()
export class MetricsRoutes implements Routes {
  constructor(
    private readonly settings: Settings,
    private readonly identities: Identities,
  ) {}

  addTo(app: FastifyInstance): void {
    app.get<{ Querystring: { workspace?: string } }>(
      '/metrics',
      { config: { access: 'own' } },
      async ({ headers, query }, reply) => {
        const text = await metricsText(await this.scopeOf(headers.authorization, query.workspace));
        return reply.type(METRICS_TYPE).header('cache-control', 'no-store').send(text);
      },
    );
  }

  /** The one workspace that the credential may see, or nothing for all of them. */
  private async scopeOf(authorization: string = '', asked?: string): Promise<string | undefined> {
    const { metricsToken } = this.settings;
    if (metricsToken && sha256(authorization) === sha256(`Bearer ${metricsToken}`)) return undefined;
    const { agent, person, workspace } = await this.identities.callerOf(authorization, asked);
    if (!agent && person.role === 'admin') return workspace;
    throw new SluiceError('forbidden', "Metrics need an admin's token, or the one in SLUICE_METRICS_TOKEN.");
  }
}
