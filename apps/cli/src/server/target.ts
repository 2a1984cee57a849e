import { SluiceError } from '@sluice/contracts';
import { isLoopback } from '@sluice/runtime';
import type { Login } from './login-file.ts';

/** The server that runs from the CLI's own home. */
interface OwnServer {
  url: string;
  /** False if it runs from another home. */
  isLocal?: boolean;
  readToken(): string;
}

export interface Target {
  url: string;
  token: string;
  /** Whether the server shares this machine's files. */
  isLocal: boolean;
}

/** Which server to call, and with which token. A login comes first. A stored token goes only to its own server. */
export function chooseTarget(
  env: NodeJS.ProcessEnv,
  home: string,
  own: OwnServer | undefined,
  login?: Login,
): Target {
  const token = env.SLUICE_TOKEN ? checkedToken(env.SLUICE_TOKEN.trim(), 'SLUICE_TOKEN') : undefined;
  const url = env.SLUICE_URL ? parseServerUrl(env.SLUICE_URL, 'SLUICE_URL') : undefined;
  if (login && (!url || url.origin === login.url)) {
    return { url: login.url, token: token ?? login.token, isLocal: isLoopback(new URL(login.url).hostname) };
  }
  if (own && (!url || namesServer(url, own))) {
    return { url: own.url, token: token ?? own.readToken(), isLocal: own.isLocal ?? true };
  }
  if (!url) {
    throw new SluiceError(
      'service_unavailable',
      `Sluice is not running from ${home}. Start it with: sluice start\nFor a server elsewhere, set SLUICE_URL and SLUICE_TOKEN, or run: sluice login URL`,
    );
  }
  assertSecure(url, 'SLUICE_URL would send your token');
  if (!token) {
    throw new SluiceError(
      'unauthenticated',
      `${url.origin} is not the server that runs from ${home}. Set SLUICE_TOKEN to a token of that server, or unset SLUICE_URL.`,
    );
  }
  return { url: url.origin, token, isLocal: isLoopback(url.hostname) };
}

export function assertSecure({ protocol, host, hostname }: URL, risk: string): void {
  if (protocol === 'https:' || isLoopback(hostname)) return;
  throw new SluiceError('insecure_credential', `${risk} to ${host} over plain HTTP. Use https://.`);
}

export function checkedToken(token: string, variable: string): string {
  if (/^[\x21-\x7e]+$/.test(token)) return token;
  throw new SluiceError('invalid_setting', `${variable} must be the token alone: one word of ASCII text.`);
}

export function parseServerUrl(text: string, label: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new SluiceError(
    'invalid_setting',
    `${label} must be a full address, such as https://sluice.example.com.`,
  );
}

function namesServer(url: URL, own: OwnServer): boolean {
  const origin = url.origin.replace(/^http:\/\/localhost(?=:|$)/, 'http://127.0.0.1');
  return [url.origin, origin].includes(new URL(own.url).origin);
}
