import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import {
  DEFAULT_WORKSPACE,
  type HttpRequest,
  type HttpResponse,
  MAX_TIMEOUT_MS,
  SluiceClient,
  SluiceError,
} from '@sluice/contracts';

// The server answers every request by its own deadline, so this ends only a wait on a frozen one.
const SILENCE_MS = MAX_TIMEOUT_MS * 2 + 60_000;

/** A client for the operations that name no workspace. */
export function clientAt(url: string, token?: string): SluiceClient {
  return new SluiceClient({ url, token, workspace: DEFAULT_WORKSPACE, send });
}

/** Unlike `fetch`, which gives up after five minutes, this waits as long as a source may take. */
export async function send({ url, method, headers, body }: HttpRequest): Promise<HttpResponse> {
  const { request } = url.protocol === 'https:' ? await import('node:https') : await import('node:http');
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const outgoing = request(url, { method, headers, timeout: SILENCE_MS }, resolve);
      outgoing.on('timeout', () => outgoing.destroy(new Error('timed out')));
      outgoing.on('error', reject).end(body);
    });
    const contentType = response.headers['content-type'] ?? '';
    return { status: response.statusCode ?? 0, contentType, text: await text(response) };
  } catch (error) {
    throw unanswered(url, error as NodeJS.ErrnoException);
  }
}

function unanswered(url: URL, error: NodeJS.ErrnoException): SluiceError {
  if (error.code === 'ECONNRESET' || error.code === 'EPIPE') {
    return new SluiceError(
      'outcome_unknown',
      `${url.origin} closed the connection before it answered, so the command may or may not have taken effect. Check the server's log.`,
    );
  }
  return unreachable(url, error);
}

export function unreachable({ origin }: URL, { code = '', message }: NodeJS.ErrnoException): SluiceError {
  const nextStep = /CERT|SIGNATURE/.test(code)
    ? 'For a private certificate authority, set NODE_EXTRA_CA_CERTS.'
    : 'Check that Sluice is running there.';
  return new SluiceError(
    'service_unavailable',
    `Cannot reach ${origin}: ${message.trim() || code}. ${nextStep}`,
  );
}
