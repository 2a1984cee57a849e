import {
  BEARER_SECRET,
  fillSecrets,
  mcpHeadersOf,
  type RemoteMcp,
  type Secrets,
  secretNamesIn,
} from '@sluice/contracts';
import { VERSION } from '@sluice/runtime';
import { brokeProtocol } from '../../failures/common-failures.ts';
import { SecretMask } from '../../failures/secret-mask.ts';
import { assertSecure } from '../../http/assert-secure.ts';
import { basicAuthorization, loginIn } from '../../http/basic-login.ts';

/** Where a remote source is, and what every request to it carries. */
export interface Address {
  url: URL;
  headers: Record<string, string>;
  mask: SecretMask;
}

/** Throws a `SourceFailure` rather than let a credential travel without HTTPS. */
export function addressOf(mcp: RemoteMcp, secrets: Secrets): Address {
  const url = URL.parse(fillSecrets(mcp.url, secrets));
  if (!url) throw brokeProtocol('With its secrets filled in, the address is not a valid URL.');

  const headers: Record<string, string> = { 'user-agent': `sluice/${VERSION}` };
  const login = loginIn(url);
  if (login) headers.authorization = basicAuthorization(login);
  const configured = mcpHeadersOf(mcp);
  for (const [name, value] of Object.entries(configured))
    headers[name.toLowerCase()] = fillSecrets(value, secrets);
  // Such a token is a sign-in's.
  const token = secrets[BEARER_SECRET];
  const named = [mcp.url, ...Object.values(configured)].flatMap(secretNamesIn);
  if (token && (mcp.authType === 'oauth' || named.length === 0)) headers.authorization = `Bearer ${token}`;

  const hasSecrets = named.length > 0;
  if (hasSecrets || headers.authorization || headers.cookie) assertSecure(url, mcp.allowPrivateNetworkHttp);
  const mask = new SecretMask([...Object.values(secrets), headers.authorization ?? '', url.password]);
  return { url, headers, mask };
}
