import type { CatalogEntry, Grant } from '@sluice/contracts';

export interface Named {
  kind: 'tools' | 'prompts' | 'resources';
  /** The source's own name for it. */
  name: string;
  exposedName: string;
  /** The path that it is about, if that is known. Null stands for a segment that each call fills in. */
  segments?: (string | null)[];
}

const toolSets = new WeakMap<string[], Set<string>>();

/** Whether a grant covers any part of a source. An MCP source has no paths for a prefix to cover. */
export function reaches(grant: Grant, { handle: { id }, type }: CatalogEntry): boolean {
  return (grant.sourceId ?? id) === id && (grant.path === undefined || type !== 'mcp');
}

export function covers(
  grant: Grant,
  source: CatalogEntry,
  { kind, name, exposedName, segments }: Named,
): boolean {
  if (!reaches(grant, source)) return false;
  if (grant.path !== undefined && segments && !isUnder(segments, prefixOf(grant.path, source), source))
    return false;
  if (!grant.tools) return true;
  if (kind !== 'tools') return false;
  const tools = toolSetOf(grant.tools);
  // In a grant on all sources, `a__b` means the source `a`, whatever another source calls a tool of its own.
  return tools.has(exposedName) || (tools.has(name) && (grant.sourceId !== null || !name.includes('__')));
}

/** The paths under which every layer covers a tool, with no slash at either end. Undefined: everywhere. */
export function prefixesFor(layers: Grant[][], source: CatalogEntry, tool: Named): string[] | undefined {
  let shared: string[][] | undefined;
  for (const layer of layers) {
    if (layer.some((grant) => grant.path === undefined && covers(grant, source, tool))) continue;
    const own = layer
      .filter((grant) => covers(grant, source, tool))
      .map(({ path }) => prefixOf(path!, source));
    shared = shared ? [...within(shared, own, source), ...within(own, shared, source)] : own;
  }
  return shared && [...new Set(shared.map((segments) => segments.join('/')))];
}

function within(paths: string[][], prefixes: string[][], source: CatalogEntry): string[][] {
  return paths.filter((path) => prefixes.some((prefix) => isUnder(path, prefix, source)));
}

/** A library's paths are all in Unicode's composed form. */
export function prefixOf(path: string, { type }: CatalogEntry): string[] {
  return (type === 'library' ? path.normalize('NFC') : path).split('/').filter(Boolean);
}

/** Outside a library, a prefix may spell a segment with escapes, which is the only way to put a slash in one. */
function isUnder(segments: (string | null)[], prefix: string[], { type }: CatalogEntry): boolean {
  return prefix.every((name, at) => {
    const segment = segments[at];
    return (
      segment === null ||
      segment === name ||
      (type !== 'library' && segment !== undefined && encodeURIComponent(segment) === name)
    );
  });
}

function toolSetOf(tools: string[]): Set<string> {
  let set = toolSets.get(tools);
  if (!set) toolSets.set(tools, (set = new Set(tools)));
  return set;
}
