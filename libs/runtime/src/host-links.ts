import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from './ids.ts';

/**
 * How the host asks auth for a link that sets a password: it leaves a file named after the token's hash, then looks
 * the token up. That takes write access to the home, which nothing that can be read there gives.
 */
export interface HostLinkRequest {
  /** Default: the owner. */
  name?: string;
  /** Make no link for a person who has a password. */
  onlySetup?: boolean;
}

export function leaveHostLinkRequest(home: string, token: string, request: HostLinkRequest): void {
  writeFileSync(fileFor(home, token), JSON.stringify(request), { mode: 0o600 });
}

export function hasHostLinkRequest(home: string, token: string): boolean {
  return existsSync(fileFor(home, token));
}

export function takeHostLinkRequest(home: string, token: string): HostLinkRequest | undefined {
  const file = fileFor(home, token);
  if (!existsSync(file)) return undefined;
  const request = JSON.parse(readFileSync(file, 'utf8')) as HostLinkRequest;
  rmSync(file);
  return request;
}

function fileFor(home: string, token: string): string {
  return join(home, 'run', `link-${sha256(token)}`);
}
