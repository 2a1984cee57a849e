import type { ApiRequest, Caller, CatalogEntry } from '@sluice/contracts';
import type { LibraryCall } from '../libraries/decide-library-call.ts';
import { decide, type Decision, knowsOf } from '../permissions/decide.ts';
import type { Item, ItemKind, Offer } from './offer.ts';

export interface Source {
  entry: CatalogEntry;
  offer: Offer;
  /** What it is like through each sign-in. */
  signedIn?: Map<string, Source>;
}

export interface Decided extends Decision {
  source: Source;
  item: Item;
  /** Set once one call of an API is decided on, with the endpoint rule that allows it. */
  request?: ApiRequest;
  allowedBy?: string;
  /** Set once one call is decided on, if the caller's grants reach only these paths. */
  pathPrefixes?: string[];
  /** Set once one call of a library's tool is decided on. */
  library?: LibraryCall;
}

/** The name to call it by at `/mcp`. All libraries share one set of tools. */
export function listedNameOf({ source, item }: Decided): string {
  return source.entry.type === 'library' ? item.name : item.exposedName;
}

/** A workspace's sources at one revision. It never changes. */
export class Catalog {
  readonly libraries: Source[];
  private readonly bySlug: Map<string, Source>;

  constructor(readonly sources: Source[]) {
    this.libraries = sources.filter(({ entry }) => entry.type === 'library');
    this.bySlug = new Map(sources.map((source) => [source.entry.slug, source]));
  }

  /** The sources on which the caller holds a grant; with `slug`, at most that one. */
  grantedTo(caller: Caller, slug?: string): Source[] {
    const { grants } = caller;
    const candidates =
      slug === undefined ? this.sources : [this.bySlug.get(slug)].filter((source) => !!source);
    return candidates
      .map((source) => seenBy(caller, source))
      .filter(({ entry, offer: { tools } }) =>
        knowsOf(grants, entry, (name) => tools.byExposedName.has(name) || tools.byOwnName.has(name)),
      );
  }

  /** What the caller sees. */
  list(caller: Caller, kind: ItemKind, slug?: string): Decided[] {
    return this.grantedTo(caller, slug).flatMap((source) =>
      source.offer[kind].all
        .map((item) => decided(caller, source, item))
        .filter(({ verdict }) => verdict !== 'hide'),
    );
  }

  /** Finds an item by its exposed name or, with `slug`, by the source's own. The verdict may be `hide`. */
  find(caller: Caller, kind: Item['kind'], name: string, slug?: string): Decided | undefined {
    if (kind === 'resources') return this.findResource(caller, name, slug);
    const named =
      this.bySlug.get(slug ?? name.slice(0, name.indexOf('__'))) ??
      // The cut before a hash can take the end of a long slug with it.
      (slug === undefined
        ? this.sources.find((each) => seenBy(caller, each).offer[kind].byExposedName.has(name))
        : undefined);
    const source = named && seenBy(caller, named);
    const item = source?.offer[kind][slug === undefined ? 'byExposedName' : 'byOwnName'].get(name);
    return source && item && decided(caller, source, item);
  }

  /** One of the tools that all libraries share, if the caller may use it in any of them. */
  findInAnyLibrary(caller: Caller, name: string): Decided | undefined {
    return this.libraries
      .map(({ entry }) => this.find(caller, 'tools', name, entry.slug))
      .find((found) => found && found.verdict !== 'hide');
  }

  /** The caller's verdict on a tool that may be listed only through a sign-in which they are not using now. */
  findThroughAnySignIn(caller: Caller, name: string, slug: string): Decided | undefined {
    const named = this.bySlug.get(slug);
    if (!named) return undefined;
    const views = [seenBy(caller, named), ...(named.signedIn?.values() ?? [])];
    const source = views.find(({ offer }) => offer.tools.byOwnName.has(name));
    return source && decided(caller, source, source.offer.tools.byOwnName.get(name)!);
  }

  /** Only the source knows its resources, so any URI stands for one. Reading it is a `read`. */
  private findResource(caller: Caller, uri: string, slug: string = ''): Decided | undefined {
    const named = this.bySlug.get(slug);
    const source = named && seenBy(caller, named);
    if (!source?.offer.features.includes('resources')) return undefined;
    return decided(caller, source, {
      kind: 'resources',
      name: uri,
      exposedName: uri,
      class: 'read',
      definition: { name: uri },
    });
  }
}

export function seenBy({ signIns }: Caller, source: Source): Source {
  const signInId = signIns?.[source.entry.handle.id];
  return (signInId !== undefined && source.signedIn?.get(signInId)) || source;
}

function decided({ grants }: Caller, source: Source, item: Item): Decided {
  const { class: toolClass, verdict, rule } = decide(grants, source.entry, item);
  return { source, item, class: toolClass, verdict, rule };
}
