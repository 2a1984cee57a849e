import {
  type ConnectionStatus,
  type Diagnosis,
  noSuchSource,
  type ProposerView,
  SluiceError,
  type SourceConfig,
  type SourceHandle,
} from '@sluice/contracts';
import { EXACT_JSON } from '@sluice/database';
import { Column, Entity, type EntityManager, Index, PrimaryColumn } from 'typeorm';

/** The agent or member who proposed a source, under the names they had then. */
export interface Proposer extends ProposerView {
  id: string;
}

@Entity('registry_sources')
@Index('registry_sources_by_slug', ['workspace', 'slug'], { unique: true })
export class SourceRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') workspace!: string;
  @Column('text') slug!: string;
  @Column('integer') version!: number;
  /** Holds `${secret:NAME}` in place of every secret. */
  @Column(EXACT_JSON) config!: SourceConfig;
  @Column('boolean') enabled!: boolean;
  /** The id of the person who added it, or whose agent did. */
  @Column('text') addedBy!: string;
  @Column('simple-json', { nullable: true }) proposer!: Proposer | null;
  /** Of the config that was trusted. Nothing connects unless the present one has the same. */
  @Column('text', { nullable: true }) trustedDigest!: string | null;
  @Column('text') createdAt!: string;
  @Column('text') status!: ConnectionStatus;
  @Column('simple-json', { nullable: true }) diagnosis!: Diagnosis | null;
  @Column('text', { nullable: true }) stderrTail!: string | null;
  @Column('text', { nullable: true }) observedAt!: string | null;
  @Column('text', { nullable: true }) listingDigest!: string | null;
  /** Set while changes to its listing wait for review. */
  @Column('text', { nullable: true }) changesSince!: string | null;
  @Column('text', { nullable: true }) rulesDigest!: string | null;
}

export function handleOf({ workspace, id, version }: SourceRow): SourceHandle {
  return { workspace, id, version };
}

export async function findSource(
  manager: EntityManager,
  workspace: string,
  slug: string,
): Promise<SourceRow> {
  const source = await manager.findOneBy(SourceRow, { workspace, slug });
  if (source) return source;
  throw noSuchSource(slug);
}

export async function findSourceById(
  manager: EntityManager,
  { workspace, id }: SourceHandle,
): Promise<SourceRow> {
  const source = await manager.findOneBy(SourceRow, { workspace, id });
  if (source) return source;
  throw sourceRemoved();
}

export function sourceRemoved(): SluiceError {
  return new SluiceError('source_not_found', 'The source has been removed.');
}

export function assertEnabled({ enabled, slug }: SourceRow): void {
  if (!enabled)
    throw new SluiceError('source_disabled', `"${slug}" is disabled. Run: sluice source enable ${slug}`);
}
