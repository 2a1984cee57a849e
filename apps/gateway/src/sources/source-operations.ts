import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  acceptsSignIn,
  type addSource,
  type Caller,
  type CatalogEntry,
  createSource,
  draftOf,
  getGuide,
  getIcon,
  type InputOf,
  type Invocation,
  type listSources,
  type OutputOf,
  type Page,
  pageOf,
  PROBE_TIMEOUT_MS,
  type readGuide,
  retestSource,
  reviewPage,
  type showIcon,
  type signInToSource,
  SluiceError,
  type SourceDetail,
  type SourceHandle,
  type SourceIcon,
  type SourceOutcome,
  type ListedSource,
  type testSource,
} from '@sluice/contracts';
import { type Catalog, listedNameOf, seenBy, type Source } from '../catalog/catalog.ts';
import { Catalogs } from '../catalog/catalogs.ts';
import { loadingOf, tokenCostOf } from '../catalog/tool-loading.ts';
import { signInLink } from '../sign-ins/needs-sign-in.ts';
import { underProfile } from '../sign-ins/profiles.ts';
import { signIn } from '../sign-ins/sign-in-operation.ts';
import { isAdmin, shownSource } from './shown-source.ts';
import { reportOf } from './source-report.ts';

const WITH_PROBE = { timeoutMs: PROBE_TIMEOUT_MS };

/** The operations on sources that are open to everyone, each of whom learns only their part. */
@Injectable()
export class SourceOperations {
  constructor(
    private readonly catalogs: Catalogs,
    private readonly bus: Bus,
  ) {}

  async list({ caller, input }: InputOf<typeof listSources>): Promise<Page<ListedSource>> {
    const catalog = await this.catalogs.of(caller.workspace);
    const { items, nextCursor } = pageOf(knownTo(caller, catalog), ({ entry }) => entry.slug, input);
    return { items: items.map((source) => viewOf(caller, catalog, source)), nextCursor };
  }

  async add(invocation: InputOf<typeof addSource>): Promise<SourceOutcome> {
    const input = draftOf(invocation.input);
    return this.outcomeFor(
      invocation,
      await this.bus.request(createSource, { ...invocation, input }, WITH_PROBE),
    );
  }

  async signIn(invocation: InputOf<typeof signInToSource>): Promise<OutputOf<typeof signInToSource>> {
    return signIn(this.bus, await this.catalogs.of(invocation.caller.workspace), invocation);
  }

  async test(asked: InputOf<typeof testSource>): Promise<SourceOutcome> {
    const caller = await underProfile(this.bus, asked.caller, asked.input.profile);
    const invocation = { ...asked, caller };
    const { slug } = invocation.input;
    const catalog = await this.catalogs.of(caller.workspace);
    if (!isAdmin(caller) && !knownTo(caller, catalog).some(({ entry }) => entry.slug === slug)) {
      throw new SluiceError(
        'source_not_found',
        `No source "${slug}" is available to you. If you proposed it, it was rejected. list_sources shows what is.`,
      );
    }
    return this.outcomeFor(invocation, await this.bus.request(retestSource, invocation, WITH_PROBE));
  }

  async guide({ caller, input: { slug } }: InputOf<typeof readGuide>): Promise<OutputOf<typeof readGuide>> {
    return { slug, ...(await this.bus.request(getGuide, await this.grantedHandle(caller, slug))) };
  }

  async icon({ caller, input }: InputOf<typeof showIcon>): Promise<SourceIcon> {
    return this.bus.request(getIcon, await this.grantedHandle(caller, input.slug));
  }

  private async grantedHandle(caller: Caller, slug: string): Promise<SourceHandle> {
    return shownSource(caller, await this.catalogs.of(caller.workspace), slug).entry.handle;
  }

  private async outcomeFor(
    { caller, publicUrl }: Invocation<unknown>,
    source: SourceDetail,
  ): Promise<SourceOutcome> {
    if (isAdmin(caller)) return source;
    const catalog = await this.catalogs.of(caller.workspace);
    const tools = catalog.list(caller, 'tools', source.slug).map(listedNameOf);
    const report = reportOf(source, tools, publicUrl + reviewPage(source, caller.workspace));
    if (source.diagnosis?.challenge === undefined || !acceptsSignIn(source.config)) return report;
    const link = signInLink(caller, source.slug, publicUrl);
    return { ...report, link, nextStep: `${caller.person.name} signs in at ${link}` };
  }
}

/** What the caller is granted or proposed. Nobody has read a proposal yet, so other agents do not see it. */
function knownTo(caller: Caller, catalog: Catalog): Source[] {
  const granted = new Set(catalog.grantedTo(caller));
  const { id } = caller.agent ?? caller.person;
  return catalog.sources
    .map((source) => seenBy(caller, source))
    .filter((source) => {
      const { proposerId, review } = source.entry;
      return proposerId === id || (review === 'trust' ? isAdmin(caller) : granted.has(source));
    });
}

function viewOf(caller: Caller, catalog: Catalog, source: Source): ListedSource {
  const { entry } = source;
  const { slug, name, type, enabled, status, diagnosis, review } = entry;
  const tools = catalog.list(caller, 'tools', slug);
  return {
    slug,
    name,
    type,
    enabled,
    connectionStatus: status,
    connectionError: (isAdmin(caller) ? diagnosis?.detail : diagnosis?.summary) ?? null,
    toolCount: tools.length,
    loading: loadingOf(source),
    tokenCost: tokenCostOf(tools),
    review,
    look: caller.agent ? undefined : lookOf(entry),
  };
}

function lookOf({
  isProcess = false,
  signIns,
  tagline,
  iconText,
  iconDigest,
}: CatalogEntry): ListedSource['look'] {
  return {
    isProcess,
    acceptsSignIn: !!signIns,
    tagline: tagline ?? null,
    iconText: iconText ?? null,
    iconDigest: iconDigest ?? null,
  };
}
