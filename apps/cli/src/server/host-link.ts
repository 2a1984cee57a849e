import { type LinkView, lookUpLink, type SluiceError } from '@sluice/contracts';
import {
  hasHostLinkRequest,
  type HostLinkRequest,
  leaveHostLinkRequest,
  newSecret,
  takeHostLinkRequest,
} from '@sluice/runtime';
import { clientAt } from './send.ts';

const MAX_TRIES = 30;

/** A set-up or reset link, from the server at `url` that runs from `home`. */
export async function createHostLink(
  home: string,
  url: string,
  request: HostLinkRequest,
): Promise<{ person: string | null; link: string; expiresAt: string }> {
  const token = newSecret();
  leaveHostLinkRequest(home, token, request);
  try {
    const { purpose, person, expiresAt, server }: LinkView = await lookUp(home, url, token);
    return { person, link: `${server}/${purpose}#${token}`, expiresAt };
  } finally {
    takeHostLinkRequest(home, token);
  }
}

/** Only the replicas of auth that share this home find the request, and any replica may be asked. */
async function lookUp(home: string, url: string, token: string): Promise<LinkView> {
  for (let tries = 1; ; tries++) {
    try {
      return await clientAt(url).call(lookUpLink, { token });
    } catch (error) {
      const wasUnseen = (error as SluiceError).code === 'link_not_found' && hasHostLinkRequest(home, token);
      if (!wasUnseen || tries === MAX_TRIES) throw error;
    }
  }
}
