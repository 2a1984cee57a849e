import type { Bus } from '@sluice/bus';
import {
  getSourceSlugs,
  type Grant,
  type GrantView,
  noSuchSource,
  SluiceError,
  type SourceName,
} from '@sluice/contracts';

/** People name sources by slug. Grants hold ids, so that a recreated slug inherits nothing. */
export class SourceSlugs {
  private readonly slugs: Map<string, string>;
  private readonly sources: Map<string, SourceName>;

  private constructor(sources: SourceName[]) {
    this.slugs = new Map(sources.map(({ id, slug }) => [id, slug]));
    this.sources = new Map(sources.map((source) => [source.slug, source]));
  }

  static async load(bus: Bus, workspace: string): Promise<SourceSlugs> {
    return new SourceSlugs(await bus.request(getSourceSlugs, { workspace }));
  }

  named(slug: string): SourceName {
    const source = this.sources.get(slug);
    if (source) return source;
    throw noSuchSource(slug);
  }

  /** Undefined for a source that is gone. */
  slugOf(sourceId: string): string | undefined {
    return this.slugs.get(sourceId);
  }

  toGrants(views: GrantView[]): Grant[] {
    return views.map(({ source: slug, role, path, tools }) => {
      const source = slug === null ? null : this.named(slug);
      if (path !== undefined && source?.type === 'mcp') {
        throw new SluiceError(
          'invalid_input',
          `"${slug}" is an MCP source, so a path prefix cannot be enforced on it. Narrow the grant to tools instead.`,
        );
      }
      return { sourceId: source && source.id, role, path, tools };
    });
  }

  /** Leaves out grants on sources that are gone. */
  toViews(grants: Grant[]): GrantView[] {
    return grants.flatMap(({ sourceId, role, path, tools }) => {
      const source = sourceId === null ? null : this.slugOf(sourceId);
      return source === undefined ? [] : [{ source, role, path, tools }];
    });
  }
}
