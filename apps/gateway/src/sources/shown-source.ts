import { type Caller, sourceNotAvailable } from '@sluice/contracts';
import { type Catalog, seenBy, type Source } from '../catalog/catalog.ts';

export function isAdmin({ agent, person }: Caller): boolean {
  return !agent && person.role === 'admin';
}

/** Nobody has read what came with an untrusted source, so only an admin gets it. */
export function shownSource(caller: Caller, catalog: Catalog, slug: string): Source {
  const source = isAdmin(caller)
    ? catalog.sources.find(({ entry }) => entry.slug === slug)
    : catalog.grantedTo(caller, slug).find(({ entry }) => entry.review !== 'trust');
  if (source) return seenBy(caller, source);
  throw sourceNotAvailable(slug);
}
