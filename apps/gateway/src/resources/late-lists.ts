import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { type Caller, type JsonObject, type SourceHandle, stringifyJson } from '@sluice/contracts';
import { LRUCache } from 'lru-cache';
import { ChangeNotices } from '../mcp/change-notices.ts';
import { Peers } from '../replicas/peers.ts';

const PATIENCE_MS = 500;
const MAX_KEPT_CHARS = 20_000_000;

/**
 * Keeps a slow source from holding up the resource lists at `/mcp`. The caller gets what that source last told them,
 * and a list-changed notice if its late answer names other resources.
 */
@Injectable()
export class LateLists {
  private readonly last = new LRUCache<string, JsonObject[]>({
    maxSize: MAX_KEPT_CHARS,
    sizeCalculation: (entries, key) => key.length + stringifyJson(entries).length,
  });
  /** Each lasts until its source answers, and resolves no later than when patience ends. */
  private readonly asking = new Map<string, Promise<JsonObject[] | undefined>>();

  constructor(
    private readonly notices: ChangeNotices,
    private readonly peers: Peers,
  ) {}

  /** `address` is the field that tells this list's entries apart. A source that fails has none. */
  async promptly(
    { credentialId, signIns }: Caller,
    source: SourceHandle,
    address: string,
    fetch: () => Promise<JsonObject[]>,
  ): Promise<JsonObject[]> {
    const key = [credentialId, source.id, source.version, signIns?.[source.id], address].join();
    if (!this.asking.has(key)) {
      let isLate = false;
      const addressesOf = (entries: JsonObject[] = []): string =>
        stringifyJson(entries.map((each) => each[address]));
      const answer = fetch()
        .catch(() => [])
        .then((entries) => {
          const isNews = isLate && addressesOf(entries) !== addressesOf(this.last.get(key));
          this.asking.delete(key);
          this.last.set(key, entries);
          if (isNews) {
            this.notices.resourcesChangedAt(source, credentialId).catch(() => {});
            void this.peers.share({ kind: 'resources_changed', source, credentialId });
          }
          return entries;
        });
      const impatience = sleep(PATIENCE_MS, null, { ref: false }).then(() => void (isLate = true));
      this.asking.set(key, Promise.race([answer, impatience]));
    }
    return (await this.asking.get(key)) ?? this.last.get(key) ?? [];
  }
}
