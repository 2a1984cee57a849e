import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { createServer, get } from 'node:https';
import type { setSso } from '@sluice/contracts';
import { serveOnLoopback } from '@sluice/testing';
import { Provider } from 'oidc-provider';
import type { z } from 'zod';
import { trustedCertificate } from './certificates.ts';

interface Account {
  sub: string;
  email?: string;
  email_verified?: boolean;
}

interface SsoProvider {
  /** What an admin tells Sluice. */
  settings: z.input<typeof setSso.input>;
  /** Who signs in next, without being asked anything. */
  account: Account;
  /** Follows a sign-in address as a new browser would, and gives the query that it would take back to Sluice. */
  answer(url: string): Promise<string>;
}

/** A real OpenID Connect provider on loopback, over HTTPS, with Sluice as its one client. */
export async function ssoProvider(sluice: { url: string }): Promise<SsoProvider> {
  const certificate = await trustedCertificate();
  const server = createServer(certificate);
  const issuer = `https://127.0.0.1:${await serveOnLoopback(server)}`;
  const settings = {
    issuer,
    clientId: 'sluice',
    clientSecret: 'planted-sso-secret',
    domains: ['example.com'],
  };
  const fixture: SsoProvider = {
    settings,
    account: { sub: 'first', email: 'first@example.com', email_verified: true },
    async answer(start) {
      const cookies: string[] = [];
      let url = new URL(start);
      while (url.origin === issuer) {
        const request = get(url, {
          ca: certificate.cert,
          agent: false,
          headers: { cookie: cookies.join('; ') },
        });
        const [response] = (await once(request, 'response')) as [IncomingMessage];
        const { location, 'set-cookie': set = [] } = response.resume().headers;
        if (!location) throw new Error(`The provider answered ${response.statusCode}`);
        cookies.unshift(...set.map((cookie) => cookie.split(';')[0]!));
        url = new URL(location, url);
      }
      return url.search;
    },
  };
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: settings.clientId,
        client_secret: settings.clientSecret,
        redirect_uris: [`${sluice.url}/sso`],
      },
    ],
    jwks: {
      keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })],
    },
    claims: { email: ['email', 'email_verified'] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_context, accountId) => ({ accountId, claims: () => ({ ...fixture.account }) }),
  });
  provider.use(async (context, next) => {
    if (!context.path.startsWith('/interaction/')) return next();
    const accountId = fixture.account.sub;
    const grant = new provider.Grant({ accountId, clientId: settings.clientId });
    grant.addOIDCScope('openid email');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return context.redirect(await provider.interactionResult(context.req, context.res, result));
  });
  const listener = provider.callback();
  server.on('request', (request, response) => void listener(request, response));
  return fixture;
}
