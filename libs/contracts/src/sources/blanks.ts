import * as z from 'zod';
import { WebAddress } from './config-values.ts';
import { literalsIn, referenceTo, secretNamesIn } from './secret-references.ts';

const ADDRESS_PARTS = /^([^/?#]*:\/\/)?([^/?#]*@)?([^/?#]*)(.*)$/s;

export function partsOfAddress(url: string): { scheme: string; user: string; host: string; rest: string } {
  const [, scheme = '', user = '', host = '', rest = ''] = ADDRESS_PARTS.exec(url)!;
  return { scheme, user, host, rest };
}

/**
 * A blank is a reference that decides where an imported source connects or what it runs. Its value is never
 * hidden in the vault: the reviewer types it, and it becomes part of the config.
 */
export function blanksInAddress(url: string): string[] {
  const { scheme, host } = partsOfAddress(url);
  return secretNamesIn(scheme + host);
}

/** The address with a stand-in for each blank, so that it can be parsed. */
export function sampleAddress(url: string): string {
  const [first] = blanksInAddress(url);
  if (first === undefined) return url;
  const { scheme, user, host, rest } = partsOfAddress(url);
  const isOpen = url.startsWith(referenceTo(first));
  const sample = literalsIn(host).reduce((text, next) => text + (/:\d*$/.test(text) ? '1' : 'x') + next);
  return (isOpen ? 'https://' : scheme) + user + sample + rest;
}

export const AddressWithBlanks = z
  .string()
  .trim()
  .max(8192)
  .refine(
    (url) => WebAddress.safeParse(sampleAddress(url)).success,
    'Give a full http:// or https:// address',
  );
