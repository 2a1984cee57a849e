import {
  type CatalogEntry,
  type Feature,
  type Listing,
  NOT_IN_ONLY_TOOLS,
  type PromptDefinition,
  type Rules,
  segmentsOf,
  type ToolDefinition,
  type ToolRoute,
} from '@sluice/contracts';
import { EndpointRules, exposedNames, type Ruling, ruleTools } from '@sluice/permissions';
import { sha256 } from '@sluice/runtime';
import { MODERN_VERSION } from '../mcp/visit.ts';
import type { Subject } from '../permissions/decide.ts';

export type ItemKind = 'tools' | 'prompts';

/** A tool or a prompt. */
export interface Item extends Subject {
  definition: ToolDefinition | PromptDefinition;
  /** Set on an API's typed tool. */
  route?: ToolRoute;
}

export interface Items {
  all: Item[];
  byOwnName: Map<string, Item>;
  byExposedName: Map<string, Item>;
}

/** A source's listing, named and classed. It is kept for as long as its `basis` stays the same. */
export interface Offer extends Record<ItemKind, Items> {
  basis: string;
  /** Changes with the listing and with what the rules make of it. Null until there is a listing. */
  digest: string | null;
  instructions: string | undefined;
  features: Feature[];
  /** Whether the server speaks a revision in which a connection has state. */
  hasSessions: boolean;
  /** Set for an API. */
  endpoints?: EndpointRules;
}

/** Everything that an offer is made from. */
export function basisOf({
  listingDigest,
  rulesDigest,
  labelsTrusted,
  provider,
  type,
  basePath,
}: CatalogEntry): string {
  return JSON.stringify([listingDigest, rulesDigest, labelsTrusted, provider, type, basePath]);
}

export function offerOf(entry: CatalogEntry, listing: Listing, rules: Rules): Offer {
  const ruled = ruleTools(entry, rules, listing.tools);
  const rulings = ruled.map(({ ruling }) => ruling);
  const classes = rulings.map((ruling) => (ruling.blockedBy === undefined ? ruling.class : 'blocked'));
  const isApi = entry.type === 'api';
  const tools = index(entry.slug, 'tools', listing.tools, (at) => rulings[at]!);
  if (isApi) tools.all.forEach(takeRoute);
  // Whoever keeps `request` in onlyTools means to keep all that it reaches.
  const operations = tools.all.flatMap(({ route }, at) =>
    route ? { route, blockedBy: ruled[at]!.matches.find((block) => block !== NOT_IN_ONLY_TOOLS) } : [],
  );
  return {
    basis: basisOf(entry),
    digest: entry.listingDigest && sha256(entry.listingDigest + classes.join()),
    instructions: listing.instructions,
    features: listing.features ?? [],
    hasSessions: entry.type === 'mcp' && (listing.server?.protocolVersion ?? '') < MODERN_VERSION,
    endpoints: isApi ? new EndpointRules(rules, operations, entry.basePath) : undefined,
    tools,
    prompts: index(entry.slug, 'prompts', listing.prompts, () => ({ class: 'read' })),
  };
}

/** Moves the route out of the definition, which agents see. */
function takeRoute(item: Item): void {
  const { route, ...definition } = item.definition as ToolDefinition;
  if (!route) return;
  item.definition = definition;
  item.route = route;
  item.segments = segmentsOf(route.path.split('?', 1)[0]!).map((name) => (name.includes('{') ? null : name));
}

function index(
  slug: string,
  kind: ItemKind,
  definitions: Item['definition'][],
  rulingAt: (at: number) => Ruling,
): Items {
  const names = exposedNames(
    slug,
    definitions.map(({ name }) => name),
  );
  const all = definitions.map((definition, at): Item => ({
    kind,
    definition,
    name: definition.name,
    exposedName: names[at]!,
    ...rulingAt(at),
  }));
  return {
    all,
    byOwnName: new Map(all.map((item) => [item.name, item])),
    byExposedName: new Map(all.map((item) => [item.exposedName, item])),
  };
}
