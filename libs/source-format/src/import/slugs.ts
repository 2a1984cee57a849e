import { hash } from 'node:crypto';

const MAX_STEM = 56;
const HASH_LENGTH = 6;
/** Normalising a run of accents takes quadratic time. */
const MAX_NORMALIZED = 1000;

/** The same name always gives the same slug. Where letters are lost, a hash keeps two names apart. */
export function slugOf(name: string): string {
  if (/^[a-z0-9][a-z0-9-]{0,63}$/.test(name)) return name;
  const unaccented = name.slice(0, MAX_NORMALIZED).normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const stem = stemOf(unaccented);
  const isWhole = stem !== '' && stem.length < MAX_STEM && !/(?![a-z0-9])[\p{L}\p{N}]/u.test(unaccented);
  return isWhole ? stem : withHash(stem || 'source', name);
}

/**
 * A slug for each of several names. Of those that would share one, a name that is the slug already keeps it,
 * or else the first. The others add their `qualifier`, or a hash.
 */
export function distinctSlugs(named: { name: string; qualifier?: string }[]): string[] {
  const plain = named.map(({ name }) => slugOf(name));
  const owners = new Map<string, number>();
  const isExact = (at: number): boolean => named[at]!.name === plain[at];
  for (const [at, slug] of plain.entries()) {
    const owner = owners.get(slug);
    if (owner === undefined || (isExact(at) && !isExact(owner))) owners.set(slug, at);
  }
  const taken = new Set(owners.keys());
  return named.map(({ name, qualifier }, at) => {
    let slug = plain[at]!;
    if (owners.get(slug) === at) return slug;
    if (qualifier) slug = slugOf(`${name} ${qualifier}`);
    for (let seed = name; taken.has(slug); seed += `\n${at}`) slug = withHash(plain[at]!, seed);
    taken.add(slug);
    return slug;
  });
}

function stemOf(text: string): string {
  return text
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, MAX_STEM + 1)
    .replace(/^-|-$/g, '');
}

function withHash(stem: string, name: string): string {
  const spelling = name.length > MAX_NORMALIZED ? name : name.normalize();
  return `${stemOf(stem)}-${hash('sha256', spelling).slice(0, HASH_LENGTH)}`;
}
