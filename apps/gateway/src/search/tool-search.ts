import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  type Caller,
  type FoundTool,
  getGuide,
  type InputOf,
  type JsonObject,
  LIBRARY_TOOLS,
  mcpToolOf,
  OPERATIONS,
  searchTools,
  SluiceError,
} from '@sluice/contracts';
import type { Catalog, Source } from '../catalog/catalog.ts';
import { Catalogs } from '../catalog/catalogs.ts';
import type { Items } from '../catalog/offer.ts';
import { OwnOperations } from '../operations/own-operations.ts';
import { rankTools, type Shelf, termSetOf } from './rank-tools.ts';
import { indexTools, type ToolIndex } from './tool-index.ts';

const SUMMARY_LENGTH = 200;
const MAX_SOURCE_TEXT = 20_000;
/** Sluice's own tools share everyday words with most requests, and an agent that searches rarely means them. */
const OWN_WEIGHT = 0.5;

/** A shelf, and for each of its tools the definition to show if the caller may use it. */
interface Stocked extends Shelf {
  offered(tool: number): JsonObject | undefined;
}

@Injectable()
export class ToolSearch {
  /** An index is built on the first search, and lasts as long as the tools that it is made from. */
  private readonly indexes = new WeakMap<Items, Promise<ToolIndex>>();
  private readonly shelves = new WeakMap<Source, Shelf>();
  private operations: Promise<Stocked> | undefined;

  constructor(
    private readonly catalogs: Catalogs,
    private readonly bus: Bus,
    own: OwnOperations,
  ) {
    own.handle(searchTools, (invocation) => this.search(invocation));
  }

  private async search({ caller, input }: InputOf<typeof searchTools>): Promise<{ tools: FoundTool[] }> {
    const { query, limit, source: slug, schemas } = input;
    const catalog = await this.catalogs.of(caller.workspace);
    const granted = catalog.grantedTo(caller, slug);
    if (slug !== undefined && granted.length === 0) {
      const cause = `No source ${JSON.stringify(slug)} is available to you. list_sources gives each slug.`;
      throw new SluiceError('source_not_found', cause);
    }
    const sources = granted.filter(({ offer }) => offer.tools.all.length > 0);
    const library = sources.find(({ entry }) => entry.type === 'library');
    // All libraries share one set of tools, which is found once.
    const distinct = sources.filter((source) => source.entry.type !== 'library' || source === library);
    const stocked = await Promise.all(distinct.map((source) => this.stock(caller, catalog, source)));
    if (slug === undefined) stocked.push(await (this.operations ??= stockOperations()));

    const hits = rankTools(stocked, query, limit, (shelf, tool) => !!stocked[shelf]!.offered(tool));
    const ranked = hits.map(({ shelf, tool }) => stocked[shelf]!.offered(tool)!);
    const named = offeredAs(caller, catalog, query.trim());
    const tools = named ? [named, ...ranked.filter(({ name }) => name !== named.name)] : ranked;
    return { tools: tools.slice(0, limit).map((tool) => foundToolOf(tool, schemas)) };
  }

  private async stock(caller: Caller, catalog: Catalog, source: Source): Promise<Stocked> {
    const shelf = this.shelves.get(source) ?? (await this.shelve(source));
    this.shelves.set(source, shelf);
    const { all } = source.offer.tools;
    const naming = source.entry.type === 'library' ? 'name' : 'exposedName';
    return { ...shelf, offered: (tool) => offeredAs(caller, catalog, all[tool]![naming]) };
  }

  private async shelve({ entry, offer: { tools, instructions } }: Source): Promise<Shelf> {
    if (!this.indexes.has(tools))
      this.indexes.set(tools, indexTools(tools.all.map(({ definition }) => definition)));
    const { guide } = await this.bus.request(getGuide, entry.handle);
    const texts = [entry.tagline, guide, instructions].map((text) => text?.slice(0, MAX_SOURCE_TEXT));
    return {
      index: await this.indexes.get(tools)!,
      nameTerms: termSetOf([entry.slug, entry.name, entry.provider].join(' ')),
      textTerms: termSetOf(texts.join(' ')),
      weight: entry.type === 'library' ? OWN_WEIGHT : 1,
    };
  }
}

function offeredAs(caller: Caller, catalog: Catalog, name: string): JsonObject | undefined {
  const found = LIBRARY_TOOLS.has(name)
    ? catalog.findInAnyLibrary(caller, name)
    : catalog.find(caller, 'tools', name);
  return found && found.verdict !== 'hide' ? { ...found.item.definition, name } : undefined;
}

/** Sluice's own operations that are open to agents and are not in their list already. */
async function stockOperations(): Promise<Stocked> {
  const tools = OPERATIONS.filter(
    ({ name, access, listed }) => access === 'agent' && !listed && !LIBRARY_TOOLS.has(name),
  ).map(mcpToolOf);
  const nameTerms = termSetOf('sluice');
  return {
    index: await indexTools(tools),
    nameTerms,
    textTerms: new Set(),
    weight: OWN_WEIGHT,
    offered: (tool) => tools[tool],
  };
}

function foundToolOf(tool: JsonObject, withSchema: boolean): FoundTool {
  const { name, description = '', inputSchema } = tool as Partial<FoundTool> & { name: string };
  if (withSchema) return { name, description, inputSchema };
  const line = description.trim().replace(/\s+/g, ' ');
  return {
    name,
    description: line.length > SUMMARY_LENGTH ? `${line.slice(0, SUMMARY_LENGTH).toWellFormed()}…` : line,
  };
}
