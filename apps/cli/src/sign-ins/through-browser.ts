import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AccountRef,
  AuthorizationResponse,
  finishSignIn,
  safeLine,
  showSignIn,
  SIGN_IN_SECONDS,
  signInToSource,
  type SignInView,
  type SluiceClient,
  SluiceError,
} from '@sluice/contracts';
import type { z } from 'zod';
import { withProgress } from '../output/progress.ts';

const POLL_MS = 300;
const WAITING = 'Waiting for you to sign in';

type Ref = z.input<typeof AccountRef>;

/** Prints the link on stderr, and resolves once the person has signed in at it. */
export async function signInThroughBrowser(
  client: SluiceClient,
  ref: Ref,
  register?: boolean,
): Promise<SignInView> {
  try {
    const { link } = await withProgress(
      'Finding the sign-in service',
      client.call(signInToSource, { ...ref, register }),
    );
    showLink(ref, link);
  } catch (error) {
    if ((error as SluiceError).code === 'loopback_needed') return throughLoopback(client, ref);
    throw error;
  }
  return withProgress(WAITING, outcomeOf(client, ref));
}

function showLink({ slug }: Ref, link: string): void {
  process.stderr.write(`To sign in to ${slug}, open this link in a browser:\n\n  ${safeLine(link)}\n\n`);
}

async function outcomeOf(client: SluiceClient, ref: Ref): Promise<SignInView> {
  for (; ; await sleep(POLL_MS)) {
    const { signIn, attempt } = await client.call(showSignIn, ref);
    if (!attempt) throw overdue();
    if (attempt.error !== null) throw new SluiceError('sign_in_refused', attempt.error);
    if (attempt.status === 'done' && signIn) return signIn;
  }
}

/** For an app that redirects only to the browser's own machine, where Sluice is not. */
async function throughLoopback(client: SluiceClient, ref: Ref): Promise<SignInView> {
  const server = createServer().listen(0, '127.0.0.1');
  let timer: NodeJS.Timeout | undefined;
  try {
    await once(server, 'listening');
    const loopbackPort = (server.address() as AddressInfo).port;
    const { link, browserKey = '' } = await client.call(signInToSource, { ...ref, loopbackPort });
    const caught = new Promise<AuthorizationResponse>((resolve, reject) => {
      timer = setTimeout(() => reject(overdue()), SIGN_IN_SECONDS * 1000);
      server.on('request', ({ url = '' }, reply) => {
        const { data } = AuthorizationResponse.safeParse(
          Object.fromEntries(new URLSearchParams(url.split('?')[1])),
        );
        if (data?.state !== new URL(link).searchParams.get('state')) return void reply.writeHead(404).end();
        reply
          .writeHead(200, { 'content-type': 'text/plain' })
          .end('You can close this tab. The terminal shows the outcome.');
        resolve(data);
      });
    });
    showLink(ref, link);
    return await client.call(finishSignIn, {
      slug: ref.slug,
      response: await withProgress(WAITING, caught),
      browserKey,
    });
  } finally {
    clearTimeout(timer);
    server.close().closeAllConnections();
  }
}

function overdue(): SluiceError {
  return new SluiceError(
    'timeout',
    'The sign-in was not finished within ten minutes, or was withdrawn. Run this again.',
  );
}
