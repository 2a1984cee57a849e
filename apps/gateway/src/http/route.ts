import type { Access, Caller } from '@sluice/contracts';
import type { FastifyInstance } from 'fastify';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Every route must say. Anything but `public` needs a credential before its body is read, and `own` checks it itself. */
    access?: Access | 'own';
  }

  interface FastifyRequest {
    caller: Caller;
  }
}

export const PUBLIC = { config: { access: 'public' } } as const;

export interface Routes {
  addTo(app: FastifyInstance): void;
}
