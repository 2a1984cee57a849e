import { setImmediate as nextTurn } from 'node:timers/promises';
import { METHOD_NOT_FOUND } from '@modelcontextprotocol/client';
import {
  isJsonObject,
  type JsonObject,
  type Limits,
  type Listing,
  type RelayReply,
  stringifyJson,
} from '@sluice/contracts';
import { sha256 } from '@sluice/runtime';
import { pastLimit } from '../../failures/common-failures.ts';
import type { EntryCheck } from './check-entry.ts';

/** How many pages in a row may bring a new cursor and nothing else. */
const MAX_BARREN_PAGES = 50;
const ENTRIES_PER_TURN = 100;

export interface List {
  entries: JsonObject[];
  skipped: Listing['skipped'];
  /** Why the list is not whole, if it is not. */
  error?: string;
}

export interface ListSource {
  key: 'tools' | 'prompts';
  check: EntryCheck;
  fetchPage: (params: JsonObject) => Promise<RelayReply>;
}

/** Reads every page, and keeps each well-formed entry once. */
export async function readList({ key, check, fetchPage }: ListSource, limits: Limits): Promise<List> {
  const collector = new Collector(key, check, limits);
  const cursors = new Set<unknown>();
  let cursor: unknown;
  for (let barrenPages = 0; barrenPages < MAX_BARREN_PAGES;) {
    const reply = await fetchPage(cursor === undefined ? {} : { cursor });
    if ('error' in reply) {
      const { code, message } = reply.error;
      // An empty cursor is a cursor, but some servers mean "no more" by it.
      const isWhole = cursor === '' || (cursor === undefined && code === METHOD_NOT_FOUND);
      return collector.list(isWhole ? undefined : `${key}/list failed with error ${code}: ${message}`);
    }
    const page = reply.result[key] ?? [];
    if (!Array.isArray(page)) return collector.list(`The result of ${key}/list holds no list.`);

    const broughtNews = await collector.add(page);
    cursor = reply.result.nextCursor ?? undefined;
    if (cursor === undefined || (!broughtNews && cursors.has(cursor))) break;
    cursors.add(cursor);
    barrenPages = broughtNews ? 0 : barrenPages + 1;
  }
  return collector.list();
}

class Collector {
  private readonly entries = new Map<unknown, JsonObject>();
  private readonly skipped = new Map<string, Listing['skipped'][number]>();
  private readonly digests = new Set<string>();
  private bytes = 0;

  constructor(
    private readonly key: string,
    private readonly check: EntryCheck,
    private readonly limits: Limits,
  ) {}

  /** Whether the page held anything new. Calls are served in between, since one page may hold every entry. */
  async add(page: unknown[]): Promise<boolean> {
    const before = this.size;
    for (const [at, entry] of page.entries()) {
      if (at % ENTRIES_PER_TURN === ENTRIES_PER_TURN - 1) await nextTurn();
      const text = stringifyJson(entry);
      const digest = sha256(text);
      if (this.digests.has(digest)) continue;
      this.digests.add(digest);
      this.bytes += Buffer.byteLength(text);
      this.file(entry, digest);
      this.assertWithinLimits();
    }
    return this.size > before;
  }

  list(error?: string): List {
    return { entries: [...this.entries.values()], skipped: [...this.skipped.values()], error };
  }

  private get size(): number {
    return this.entries.size + this.skipped.size;
  }

  private file(entry: unknown, digest: string): void {
    const name = isJsonObject(entry) && typeof entry.name === 'string' ? entry.name : '';
    const checked = isJsonObject(entry) ? this.check(entry) : 'it is not an object';
    if (typeof checked !== 'string' && !this.entries.has(name)) {
      this.entries.set(name, checked);
      return;
    }
    const reason = typeof checked === 'string' ? checked : 'an earlier entry has the same name';
    this.skipped.set(name || digest, { name: name || `(unnamed, in ${this.key})`, reason });
  }

  private assertWithinLimits(): void {
    const { toolsPerSource, resultBytes } = this.limits;
    if (this.size > toolsPerSource) {
      throw pastLimit(`The source lists more ${this.key} than`, 'toolsPerSource', toolsPerSource);
    }
    if (this.bytes > resultBytes) {
      throw pastLimit(`The source's ${this.key} take more bytes than`, 'resultBytes', resultBytes);
    }
  }
}
