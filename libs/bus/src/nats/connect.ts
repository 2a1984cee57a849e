import { readFileSync } from 'node:fs';
import type { ConnectionOptions, NatsConnection } from '@nats-io/transport-node';
import { type ServiceName, SluiceError } from '@sluice/contracts';

/** Where NATS is and how to get in, as the operator gave it. */
export interface NatsAccess {
  url: string;
  /** Unless `url` has one. The user is named after the service, unless `url` names another. */
  password?: string;
  /** The authorities that may have signed the server's certificate. With it, TLS is required. */
  caFile?: string;
}

export async function connectAs(service: ServiceName, access: NatsAccess): Promise<NatsConnection> {
  const url = /^(nats|tls):\/\//.test(access.url) && URL.parse(access.url);
  if (!url)
    throw new SluiceError('invalid_setting', 'NATS_URL must look like nats://host:4222 or tls://host:4222.');
  const options: ConnectionOptions = {
    servers: url.host,
    name: service,
    ...credentialsOf(service, url, access),
    ...tlsOf(url, access),
    // A service whose reconnects have run out would stay alive and never answer.
    maxReconnectAttempts: -1,
    ignoreAuthErrorAbort: true,
    reconnectTimeWait: 250,
    reconnectJitterTLS: 100,
    // A machine that goes down closes no connection, and a service that only listens would not notice for minutes.
    pingInterval: 2000,
    maxPingOut: 5,
  };
  const { connect } = await import('@nats-io/transport-node');
  try {
    return await connect(options);
  } catch (error) {
    const { message } = error as Error;
    throw new SluiceError(
      'service_unavailable',
      `Cannot join NATS at ${url.host}: ${message}. ${adviceOn(message)}`,
    );
  }
}

function credentialsOf(service: ServiceName, url: URL, { password }: NatsAccess): ConnectionOptions {
  const user = decodeURIComponent(url.username) || undefined;
  const pass = decodeURIComponent(url.password) || password;
  return pass ? { user: user ?? service, pass } : { token: user };
}

function tlsOf({ protocol, hostname }: URL, { caFile }: NatsAccess): ConnectionOptions {
  if (protocol !== 'tls:' && !caFile) return {};
  // Given an IP address and no `host`, the client checks the certificate against "localhost".
  const tls = { ca: caFile && readAuthorities(caFile), host: hostname.replace(/^\[|\]$/g, '') };
  return { tls };
}

function readAuthorities(file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    throw new SluiceError('invalid_setting', `NATS_CA_FILE cannot be read: ${(error as Error).message}`);
  }
}

function adviceOn(cause: string): string {
  if (/certificate/i.test(cause))
    return "Its certificate must name the host in NATS_URL, and a private authority's belongs in NATS_CA_FILE.";
  return /authorization/i.test(cause)
    ? 'Check SLUICE_CREDENTIALS, or the password in NATS_URL.'
    : 'Check NATS_URL.';
}
