import { expect } from '@jest/globals';
import { eventually } from '@sluice/testing';
import type { HttpReply } from './http.ts';
import type { Sluice } from './sluice.ts';

export const PING = { jsonrpc: '2.0', id: 1, method: 'ping' };
export const INVALID_GRANT = { status: 400, json: { error: 'invalid_grant' } };

interface Holder {
  access_token: string;
}

export async function answerOf(request: Promise<HttpReply>): Promise<{ status: number; json: unknown }> {
  const { status, json } = await request;
  return { status, json };
}

/** Tries access tokens: `statusOf` once, and `refused` until one has stopped working. */
export function triesAt(sluice: Sluice): {
  statusOf: (tokens: Holder, path?: string) => Promise<number>;
  refused: (tokens: Holder) => Promise<void>;
} {
  const headers = { accept: 'application/json, text/event-stream' };
  const statusOf = async ({ access_token: token }: Holder, path = '/mcp'): Promise<number> =>
    (await sluice.http(path, { token, body: PING, headers })).status;
  return { statusOf, refused: (tokens) => eventually(async () => expect(await statusOf(tokens)).toBe(401)) };
}
