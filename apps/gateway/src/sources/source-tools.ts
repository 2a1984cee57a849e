import { Injectable } from '@nestjs/common';
import {
  type Caller,
  type InputOf,
  type listSourceTools,
  type OutputOf,
  type Page,
  pageOf,
  type showSourceTool,
  SluiceError,
  type SourceTool,
} from '@sluice/contracts';
import type { Decided } from '../catalog/catalog.ts';
import { Catalogs } from '../catalog/catalogs.ts';
import type { Item } from '../catalog/offer.ts';
import { describeClassOf } from '../permissions/describe-decision.ts';
import { isAdmin, shownSource } from './shown-source.ts';

const SUMMARY_LENGTH = 200;

/** One source's tools, for a person to look through. */
@Injectable()
export class SourceTools {
  constructor(private readonly catalogs: Catalogs) {}

  async list({ caller, input }: InputOf<typeof listSourceTools>): Promise<Page<SourceTool>> {
    const query = input.query?.toLowerCase();
    const found = (await this.shownTo(caller, input.slug)).filter(
      ({ item }) => !query || `${item.name}\n${summaryOf(item)}`.toLowerCase().includes(query),
    );
    const { items, nextCursor } = pageOf(found, ({ item }) => item.exposedName, input);
    return { items: items.map(viewOf), nextCursor };
  }

  async show({
    caller,
    input: { slug, name },
  }: InputOf<typeof showSourceTool>): Promise<OutputOf<typeof showSourceTool>> {
    const tool = (await this.shownTo(caller, slug)).find(({ item }) => item.exposedName === name);
    if (!tool)
      throw new SluiceError('tool_not_found', `"${slug}" has no tool ${JSON.stringify(name)} for you.`);
    return { ...viewOf(tool), definition: tool.item.definition };
  }

  private async shownTo(caller: Caller, slug: string): Promise<Decided[]> {
    const catalog = await this.catalogs.of(caller.workspace);
    return shownSource(caller, catalog, slug)
      .offer.tools.all.map(({ name }) => catalog.find(caller, 'tools', name, slug)!)
      .filter(({ verdict }) => isAdmin(caller) || verdict !== 'hide');
  }
}

function viewOf(tool: Decided): SourceTool {
  const { source, item, verdict } = tool;
  return {
    name: item.exposedName,
    ownName: item.name,
    summary: summaryOf(item),
    class: source.offer.endpoints && !item.route ? null : tool.class,
    classRule: describeClassOf(tool),
    blockedBy: item.blockedBy ?? null,
    verdict,
  };
}

function summaryOf({ definition: { description } }: Item): string {
  return typeof description === 'string'
    ? description.slice(0, SUMMARY_LENGTH).replace(/\s+/g, ' ').trim()
    : '';
}
