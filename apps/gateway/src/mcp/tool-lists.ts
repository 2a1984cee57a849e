import { type JsonObject, listLibraries, mcpToolOf, OPERATIONS } from '@sluice/contracts';
import { LRUCache } from 'lru-cache';
import { type Catalog, listedNameOf } from '../catalog/catalog.ts';
import type { ItemKind } from '../catalog/offer.ts';
import { loadingOf } from '../catalog/tool-loading.ts';
import { serializeOnce } from './serialize-response.ts';
import type { Visit } from './visit.ts';

const BUILT_IN_TOOLS = OPERATIONS.filter(({ listed }) => listed).map(mcpToolOf);
const LIST_LIBRARIES = { ...mcpToolOf(listLibraries), inputSchema: { type: 'object', properties: {} } };
const MAX_CACHED_TOOLS = 100_000;

const caches = new WeakMap<Catalog, LRUCache<string, JsonObject[]>>();

/** The definitions that a visitor sees, under the names of their endpoint. */
export function definitionsFor({ caller, slug }: Visit, catalog: Catalog, kind: ItemKind): JsonObject[] {
  const listed = catalog.list(caller, kind, slug);
  if (slug !== undefined) return listed.map(({ item }) => item.definition);
  const upfront = listed.filter(({ source }) => kind !== 'tools' || loadingOf(source) === 'upfront');
  const byName = new Map(upfront.map((found) => [listedNameOf(found), found.item.definition]));
  const hasLibrary = upfront.some(({ source }) => source.entry.type === 'library');
  return [
    ...(hasLibrary ? [LIST_LIBRARIES] : []),
    ...[...byName].map(([name, definition]) => ({ ...definition, name })),
  ];
}

/** The whole tool list, as one page. Callers with the same grants and sign-ins share it until the catalog changes. */
export function toolListFor(visit: Visit, catalog: Catalog): JsonObject[] {
  let cache = caches.get(catalog);
  if (!cache) {
    cache = new LRUCache({ maxSize: MAX_CACHED_TOOLS, sizeCalculation: ({ length }) => length + 1 });
    caches.set(catalog, cache);
  }
  const { caller, slug, era } = visit;
  const key = JSON.stringify([era, slug, caller.grants, caller.signIns]);
  let tools = cache.get(key);
  if (!tools) {
    tools = [...(slug === undefined ? BUILT_IN_TOOLS : []), ...definitionsFor(visit, catalog, 'tools')];
    // The newer revision has no `execution`. The SDK would copy the list for each request to drop it.
    if (era === 'modern') tools = tools.map(({ execution: _execution, ...tool }) => tool);
    cache.set(key, serializeOnce(tools));
  }
  return tools;
}
