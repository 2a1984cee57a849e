import { defineEvent, defineMessage } from '../core/message.ts';
import type { Invocation } from '../core/operation.ts';
import type { SourceDraft } from './new-source.ts';
import type { ReviewKind } from './review.ts';
import type { SourceConfig } from './source-config.ts';
import type { ConnectionStatus, Diagnosis, Listing, Observation } from './source-state.ts';
import type { SourceDetail } from './source-views.ts';

/** Names one version of a source. `version` rises whenever its open connections must not be used again. */
export interface SourceHandle {
  workspace: string;
  id: string;
  version: number;
}

/** What the gateway knows of a source: no address, command or variable outside `diagnosis.detail`. */
export interface CatalogEntry {
  handle: SourceHandle;
  slug: string;
  name: string;
  type: SourceConfig['type'];
  enabled: boolean;
  /** Whether its tools' own labels count. Only a local process's do. */
  labelsTrusted: boolean;
  /** Set for a local process or a folder. */
  runner?: string;
  /** The longest that a call can take, start-up included. */
  callTimeoutMs: number;
  status: ConnectionStatus;
  diagnosis: Diagnosis | null;
  /** Changes with the listing, so that an unchanged one is not fetched again. */
  listingDigest: string | null;
  review: ReviewKind | null;
  /** The agent or member who proposed it. */
  proposerId: string | null;
  /** Changes with its `permissions.json` rules. */
  rulesDigest: string | null;
  /** The path of an API's base URL, without a final slash. */
  basePath?: string | undefined;
  hasGuide?: boolean;
  iconText?: string;
  iconDigest?: string;
  isProcess?: boolean;
  provider: string | undefined;
  tagline?: string;
  loading: SourceConfig['loading'];
  /** Set if people sign in to it. The status and listing above are then those of a caller who has not. */
  signIns?: SignInState[];
}

export interface SignInState extends Pick<CatalogEntry, 'status' | 'diagnosis' | 'listingDigest'> {
  signInId: string;
}

export const getCatalog = defineMessage<{ workspace: string }, CatalogEntry[]>({
  name: 'get_catalog',
  service: 'registry',
  from: ['gateway'],
});

export const getListing = defineMessage<
  SourceHandle & { signInId?: string },
  { digest: string | null; listing: Listing }
>({
  name: 'get_listing',
  service: 'registry',
  from: ['gateway'],
});

export interface SourceName {
  id: string;
  slug: string;
  type: SourceConfig['type'];
}

export const getSourceSlugs = defineMessage<{ workspace: string }, SourceName[]>({
  name: 'get_source_slugs',
  service: 'registry',
  from: ['auth'],
});

/** From an admin the source is trusted. From anyone else it is a proposal. */
export const createSource = defineMessage<Invocation<SourceDraft>, SourceDetail>({
  name: 'create_source',
  service: 'registry',
  from: ['gateway'],
});

/** The gateway has decided that the caller may test it. */
export const retestSource = defineMessage<Invocation<{ slug: string }>, SourceDetail>({
  name: 'retest_source',
  service: 'registry',
  from: ['gateway'],
});

/** The only way to a source's address or command. Throws `source_not_found`, `source_disabled` or `source_untrusted`. */
export const getSourceConfig = defineMessage<SourceHandle, { slug: string; config: SourceConfig }>({
  name: 'get_source_config',
  service: 'registry',
  from: ['connectors'],
});

/** Something seen outside a probe: a crash, a recovery, changed tools. One of an older version is dropped. */
export const reportObservation = defineMessage<{
  source: SourceHandle;
  signInId?: string;
  observation: Observation;
}>({
  name: 'report_observation',
  service: 'registry',
  from: ['connectors'],
});

export const getRegistryRevision = defineMessage<null, number>({
  name: 'get_revision',
  service: 'registry',
  from: ['gateway'],
});

export const registryChanged = defineEvent<{ revision: number }>({
  name: 'changed',
  from: 'registry',
  to: ['gateway', 'registry'],
});

/** The source was disabled, changed or removed: connections to this version and older ones must end. */
export const sourceRetired = defineEvent<SourceHandle>({
  name: 'source_retired',
  from: 'registry',
  to: ['auth', 'connectors'],
});
