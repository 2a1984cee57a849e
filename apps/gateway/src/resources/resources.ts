import { Injectable } from '@nestjs/common';
import { type Caller, isJsonObject, type JsonObject, type RelayReply, SluiceError } from '@sluice/contracts';
import { Settings } from '@sluice/runtime';
import type { Call } from '../calls/call.ts';
import { SourceCalls } from '../calls/source-calls.ts';
import { Guides } from './guides.ts';
import { LateLists } from './late-lists.ts';
import { ResourceLocator } from './resource-locator.ts';
import { exposedUri } from './resource-uris.ts';

const LISTS = {
  'resources/list': { key: 'resources', address: 'uri' },
  'resources/templates/list': { key: 'resourceTemplates', address: 'uriTemplate' },
} as const;
const MAX_PAGES = 200;

type ListMethod = keyof typeof LISTS;

@Injectable()
export class Resources {
  constructor(
    private readonly locator: ResourceLocator,
    private readonly sourceCalls: SourceCalls,
    private readonly lateLists: LateLists,
    private readonly guides: Guides,
    private readonly settings: Settings,
  ) {}

  /** One page. At `/mcp`, a source that fails or is slow does not cost the others. */
  async list(caller: Caller, method: ListMethod, call: Call): Promise<JsonObject> {
    const { key, address } = LISTS[method];
    const sources = await this.locator.sourcesWith('resources', caller, call.slug);
    if (call.slug !== undefined)
      return { [key]: sources.length > 0 ? await this.listOne(caller, method, call) : [] };

    const lists = sources.map(async ({ entry: { slug, handle } }) => {
      const fetch = (): Promise<JsonObject[]> => this.listOne(caller, method, { name: method, slug });
      const entries = await this.lateLists.promptly(caller, handle, address, fetch);
      return entries.map((entry) => ({ ...entry, [address]: exposedUri(slug, entry[address] as string) }));
    });
    const all = await Promise.all([key === 'resources' ? this.guides.list(caller) : [], ...lists]);
    return { [key]: all.flat() };
  }

  async read(caller: Caller, call: Call): Promise<RelayReply> {
    const { slug, uri, isExposed } = await this.locator.locate(caller, call.slug, call.name);
    const guide = isExposed && (await this.guides.read(caller, call.name));
    if (guide) return { result: { contents: [guide] } };
    const relayAs = { method: 'resources/read', params: (): JsonObject => ({ uri }) };
    const reply = await this.sourceCalls.call(caller, 'resources', { ...call, name: uri, slug, relayAs });
    if ('error' in reply) return reply;
    // What a source calls public is still only for those with a grant.
    const { cacheScope: _scope, ...result } = reply.result;
    if (!isExposed || !Array.isArray(result.contents)) return { result };
    const expose = (part: unknown): unknown =>
      isJsonObject(part) && typeof part.uri === 'string'
        ? { ...part, uri: exposedUri(slug!, part.uri) }
        : part;
    return { result: { ...result, contents: result.contents.map(expose) } };
  }

  private async listOne(caller: Caller, method: ListMethod, call: Call): Promise<JsonObject[]> {
    const { key, address } = LISTS[method];
    const entries = new Map<unknown, JsonObject>();
    const cursors = new Set<unknown>();
    for (
      let cursor: unknown;
      !cursors.has(cursor) && cursors.size < MAX_PAGES && entries.size < this.settings.limits.toolsPerSource;
    ) {
      cursors.add(cursor);
      const relayAs = { method, params: (): JsonObject => ({ cursor }) };
      const reply = await this.sourceCalls.call(caller, 'resources', { ...call, relayAs });
      if ('error' in reply) {
        // Many servers with resources have no templates, and do not know the method.
        if (reply.error.code === -32_601) break;
        throw new SluiceError('source_error', reply.error.message);
      }
      const page = reply.result[key];
      for (const entry of Array.isArray(page) ? page.filter(isJsonObject) : []) {
        if (typeof entry[address] !== 'string') continue;
        const present = Object.entries(entry).filter(([, value]) => value !== null);
        entries.set(entry[address], { name: entry[address], ...Object.fromEntries(present) });
      }
      cursor = reply.result.nextCursor ?? undefined;
    }
    return [...entries.values()];
  }
}
