import { Injectable } from '@nestjs/common';
import {
  type Caller,
  type Feature,
  findLinkOrigin,
  isJsonObject,
  type JsonObject,
  type LinkOrigin,
} from '@sluice/contracts';
import { LRUCache } from 'lru-cache';
import type { Source } from '../catalog/catalog.ts';
import { Catalogs } from '../catalog/catalogs.ts';
import { Peers } from '../replicas/peers.ts';
import { splitExposedUri } from './resource-uris.ts';

const MAX_LINK_CHARS = 10_000_000;

export interface Located {
  /** Unset if no source can be meant. */
  slug: string | undefined;
  /** The source's own. */
  uri: string;
  /** Whether the caller used the `sluice://` form, and expects it back. */
  isExposed: boolean;
}

/** Finds the source of a URI. Results pass unchanged, so at `/mcp` a link in one has no source in it. */
@Injectable()
export class ResourceLocator {
  private readonly linked = new LRUCache<string, LinkOrigin>({
    maxSize: MAX_LINK_CHARS,
    sizeCalculation: (_origin, key) => key.length + 100,
  });

  constructor(
    private readonly catalogs: Catalogs,
    private readonly peers: Peers,
  ) {}

  /** The sources whose resources the caller may read. */
  async sourcesWith(feature: Feature, caller: Caller, slug: string | undefined): Promise<Source[]> {
    const catalog = await this.catalogs.of(caller.workspace);
    return catalog
      .grantedTo(caller, slug)
      .filter(
        ({ entry, offer }) =>
          offer.features.includes(feature) &&
          catalog.find(caller, 'resources', '', entry.slug)?.verdict === 'run',
      );
  }

  async locate(caller: Caller, slug: string | undefined, uri: string): Promise<Located> {
    if (slug !== undefined) return { slug, uri, isExposed: false };
    const exposed = splitExposedUri(uri);
    if (exposed) return { ...exposed, isExposed: true };
    const sources = await this.sourcesWith('resources', caller, undefined);
    const sole = sources.length === 1 ? sources[0]!.entry.slug : undefined;
    const { credentialId } = caller;
    const elsewhere = sources.length > 1 ? await this.peers.ask(findLinkOrigin, { credentialId, uri }) : [];
    const origins = [this.originOf(credentialId, uri), ...elsewhere];
    const [latest] = origins.filter((origin) => !!origin).toSorted((one, other) => other.at - one.at);
    return { slug: latest?.slug ?? sole, uri, isExposed: false };
  }

  /** As far as this gateway has seen. */
  originOf(credentialId: string, uri: string): LinkOrigin | null {
    return this.linked.get(credentialId + uri) ?? null;
  }

  /** Remembers where the resources that a tool's result names came from. */
  noteLinks({ credentialId }: Caller, slug: string, { content }: JsonObject): void {
    if (!Array.isArray(content)) return;
    for (const block of content as (JsonObject | null)[]) {
      const uri =
        block?.type === 'resource' && isJsonObject(block.resource) ? block.resource.uri : block?.uri;
      if (typeof uri === 'string') this.linked.set(credentialId + uri, { slug, at: Date.now() });
    }
  }
}
