import { signInCookie, signInToSource } from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import type { z } from 'zod';
import type { Actor } from './actor.ts';
import { http, type HttpReply } from './http.ts';
import type { Program } from './program.ts';
import type { SignInProvider } from './sign-in-provider.ts';

type Wish = z.input<typeof signInToSource.input>;

/** Does what the console's page does, and consents as `account`. Gives what the browser then holds. */
export async function consentAs(
  person: Actor,
  provider: SignInProvider,
  account: string,
  wish: Wish,
): Promise<{ callback: URL; cookie: string }> {
  const { link, browserKey } = await person.run(signInToSource, { ...wish, inThisBrowser: true });
  return {
    callback: provider.approve(link, account),
    cookie: signInCookie(link, browserKey!, '').split(';')[0]!,
  };
}

export function comeBack({ callback, cookie }: { callback: URL; cookie: string }): Promise<HttpReply> {
  return http(callback, { headers: { cookie } });
}

export async function signInAt(...consent: Parameters<typeof consentAs>): Promise<void> {
  const { status, text } = await comeBack(await consentAs(...consent));
  if (status !== 200) throw new Error(text);
}

/** The link that a running `sluice mcp login` prints. */
export function linkOf(login: Program): Promise<string> {
  return eventually(() => {
    const link = /^ {2}(http\S+)\n/m.exec(login.stderr)?.[1];
    if (!link) throw new Error(`No link was printed:\n${login.stderr}`);
    return link;
  });
}
