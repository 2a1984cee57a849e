import { type Listing, parseJson, stringifyJson } from '@sluice/contracts';
import { sha256 } from '@sluice/runtime';
import type { EntityManager } from 'typeorm';
import { SignInStateRow } from '../../sign-ins/sign-in-state.row.ts';
import {
  differencesIn,
  findChangedListings,
  findListings,
  ListingRow,
  type Listings,
  WORKSPACE_SIGN_IN,
} from '../listing.row.ts';
import { SourceRow } from '../source.row.ts';
import { servedOf, tightened } from './compare-listings.ts';

/** Takes in what a source offers. Its first listing is accepted, and with `followChanges` every one. */
export async function observeListing(
  manager: EntityManager,
  source: SourceRow,
  listing: Listing,
  signIn: string = WORKSPACE_SIGN_IN,
): Promise<void> {
  // A library's tools change only with Sluice itself.
  const isAccepted = source.config.followChanges || source.config.type === 'library';
  const known = isAccepted ? undefined : await findListings(manager, source.id, signIn);
  if (!known) return saveListings(manager, source, signIn, { reviewed: listing, latest: listing });
  // As it will be read back, so that it compares alike now and later.
  const latest = parseJson(stringifyJson(listing)) as Listing;
  await saveListings(manager, source, signIn, { reviewed: tightened(known.reviewed, latest), latest });
}

export async function saveListings(
  manager: EntityManager,
  source: SourceRow,
  signIn: string,
  { reviewed, latest }: Listings,
): Promise<void> {
  const reviewedJson = stringifyJson(reviewed);
  const latestJson = latest === reviewed ? reviewedJson : stringifyJson(latest);
  await manager.upsert(
    ListingRow,
    {
      sourceId: source.id,
      signIn,
      reviewed: reviewedJson,
      latest: latestJson === reviewedJson ? null : latestJson,
    },
    ['sourceId', 'signIn'],
  );
  const listingDigest = sha256(stringifyJson(servedOf(reviewed, latest)));
  if (signIn === WORKSPACE_SIGN_IN) await manager.update(SourceRow, { id: source.id }, { listingDigest });
  else await manager.update(SignInStateRow, { sourceId: source.id, signInId: signIn }, { listingDigest });
  await noteWaitingChanges(manager, source);
}

export async function noteWaitingChanges(
  manager: EntityManager,
  { id, changesSince }: SourceRow,
): Promise<void> {
  const waits = differencesIn(await findChangedListings(manager, id)).length > 0;
  await manager.update(
    SourceRow,
    { id },
    { changesSince: waits ? (changesSince ?? new Date().toISOString()) : null },
  );
}
