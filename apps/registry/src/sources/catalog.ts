import { Injectable } from '@nestjs/common';
import {
  type CatalogEntry,
  type Listing,
  type SourceConfig,
  type SourceHandle,
  type SourceName,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { AttachmentRow } from '../attachments/attachment.row.ts';
import { findState, SignInStateRow, statesOf } from '../sign-ins/sign-in-state.row.ts';
import { findListing } from './listing.row.ts';
import { catalogEntryOf } from './source-views.ts';
import { assertEnabled, findSourceById, SourceRow } from './source.row.ts';
import { assertTrusted } from './trust.ts';

/** What the other services read about sources. */
@Injectable()
export class Catalog {
  constructor(private readonly database: Database) {}

  async entries(workspace: string): Promise<CatalogEntry[]> {
    const sources = await this.database.read((manager) =>
      manager.find(SourceRow, { where: { workspace }, order: { slug: 'ASC' } }),
    );
    const states = await this.database.read((manager) => manager.findBy(SignInStateRow, { workspace }));
    const attachments = await this.database.read((manager) =>
      manager.find(AttachmentRow, { select: { sourceId: true, kind: true, digest: true } }),
    );
    const digests = new Map(attachments.map(({ sourceId, kind, digest }) => [`${kind} ${sourceId}`, digest]));
    return sources.map((source) => ({
      ...catalogEntryOf(source),
      hasGuide: digests.has(`guide ${source.id}`),
      iconDigest: digests.get(`icon ${source.id}`),
      signIns: statesOf(source, states),
    }));
  }

  async slugs(workspace: string): Promise<SourceName[]> {
    const sources = await this.database.read((manager) =>
      manager.find(SourceRow, { where: { workspace }, select: { id: true, slug: true, config: true } }),
    );
    return sources.map(({ id, slug, config }) => ({ id, slug, type: config.type }));
  }

  listing({
    workspace,
    id,
    signInId,
  }: SourceHandle & { signInId?: string }): Promise<{ digest: string | null; listing: Listing }> {
    return this.database.read(async (manager) => {
      const seen = await (signInId
        ? findState(manager, id, signInId)
        : manager.findOneBy(SourceRow, { workspace, id }));
      return { digest: seen?.listingDigest ?? null, listing: await findListing(manager, id, signInId) };
    });
  }

  async config(handle: SourceHandle): Promise<{ slug: string; config: SourceConfig }> {
    const source = await this.database.read((manager) => findSourceById(manager, handle));
    assertEnabled(source);
    assertTrusted(source);
    return { slug: source.slug, config: source.config };
  }
}
