import { unescape } from 'node:querystring';

/** `user:password`, if the address holds either. */
export function loginIn({ username, password }: URL): string | undefined {
  return username || password ? unescape(`${username}:${password}`) : undefined;
}

export function basicAuthorization(login: string): string {
  return `Basic ${Buffer.from(login).toString('base64')}`;
}
