import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import { type CatalogEntry, getCatalog, getListing, getRules, libraryListing } from '@sluice/contracts';
import { FilledCache } from '../freshness/filled-cache.ts';
import { Freshness } from '../freshness/freshness.ts';
import { Catalog, type Source } from './catalog.ts';
import { basisOf, type Offer, offerOf } from './offer.ts';

@Injectable()
export class Catalogs {
  private readonly cache = new FilledCache((workspace) => this.load(workspace));
  /** Outlives a change, so that only the offers that differ are fetched again. */
  private readonly previous = new Map<string, Catalog>();

  constructor(
    private readonly bus: Bus,
    freshness: Freshness,
  ) {
    freshness.on('registry', () => this.cache.clear());
  }

  of(workspace: string): Promise<Catalog> {
    return this.cache.get(workspace);
  }

  private async load(workspace: string): Promise<Catalog> {
    const entries = await this.bus.request(getCatalog, { workspace });
    const known = new Map(
      this.previous.get(workspace)?.sources.map((source) => [source.entry.handle.id, source]),
    );
    const sources = entries.map((entry) => this.loadSource(entry, known.get(entry.handle.id)));
    const catalog = new Catalog(await Promise.all(sources));
    this.previous.set(workspace, catalog);
    return catalog;
  }

  private async loadSource(
    entry: CatalogEntry,
    known: Source | undefined,
    signInId?: string,
  ): Promise<Source> {
    const offer = known?.offer.basis === basisOf(entry) ? known.offer : await this.loadOffer(entry, signInId);
    if (signInId || !entry.signIns) return { entry, offer };
    const signedIn = entry.signIns.map(
      async ({ signInId: id, ...state }) =>
        [id, await this.loadSource({ ...entry, ...state }, known?.signedIn?.get(id), id)] as const,
    );
    return { entry, offer, signedIn: new Map(await Promise.all(signedIn)) };
  }

  private async loadOffer(entry: CatalogEntry, signInId?: string): Promise<Offer> {
    const [{ digest: listingDigest, listing }, { digest: rulesDigest, rules }] = await Promise.all([
      entry.type === 'library'
        ? { digest: entry.listingDigest, listing: libraryListing() }
        : this.bus.request(getListing, { ...entry.handle, signInId }),
      entry.rulesDigest === null ? { digest: null, rules: {} } : this.bus.request(getRules, entry.handle),
    ]);
    // Either may be newer than the entry, and the offer must be kept under what it was really made from.
    return offerOf({ ...entry, listingDigest, rulesDigest }, listing, rules);
  }
}
