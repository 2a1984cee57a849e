import {
  type CatalogEntry,
  type FolderState,
  iconFormOf,
  type Listing,
  type SourceDetail,
  traitsOf,
} from '@sluice/contracts';
import { handleOf, type SourceRow } from './source.row.ts';
import { awaitedReviewOf } from './trust.ts';

export function catalogEntryOf(source: SourceRow): CatalogEntry {
  const { slug, config, enabled, status, diagnosis, listingDigest } = source;
  const { isProcess, runner } = traitsOf(config);
  return {
    handle: handleOf(source),
    slug,
    name: config.name ?? slug,
    type: config.type,
    enabled,
    labelsTrusted: config.type === 'local' || config.type === 'library' || isProcess,
    runner,
    callTimeoutMs: config.startupTimeoutMs + config.toolTimeoutMs,
    status,
    diagnosis,
    listingDigest,
    review: awaitedReviewOf(source),
    proposerId: source.proposer?.id ?? null,
    rulesDigest: source.rulesDigest,
    basePath: config.type === 'api' ? new URL(config.api.baseUrl).pathname.replace(/\/$/, '') : undefined,
    provider: config.provider,
    tagline: config.tagline,
    iconText: iconFormOf(config.icon) === 'text' ? config.icon : undefined,
    isProcess,
    loading: config.loading,
  };
}

export function detailOf(
  source: SourceRow,
  { tools, skipped, server }: Listing,
  missingSecrets: string[],
  folder: FolderState | null,
): SourceDetail {
  const { slug, config, enabled, status, diagnosis, stderrTail, observedAt } = source;
  return {
    slug,
    name: config.name ?? slug,
    type: config.type,
    enabled,
    connectionStatus: status,
    connectionError: diagnosis?.detail ?? null,
    toolCount: tools.length,
    review: awaitedReviewOf(source),
    config,
    missingSecrets,
    folder,
    diagnosis,
    stderrTail,
    observedAt,
    server: server ?? null,
    tools: tools.map(({ name }) => name),
    skipped,
  };
}
