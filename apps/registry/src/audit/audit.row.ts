import type { AuditRecord, Outcome } from '@sluice/contracts';
import { Column, Entity, Index, PrimaryColumn } from 'typeorm';

@Entity('audit_records', { withoutRowid: true })
@Index('audit_records_by_start', ['workspace', 'completes'], { where: 'completes IS NOT NULL' })
export class AuditRow {
  @PrimaryColumn('text') workspace!: string;
  @PrimaryColumn('bigint') seq!: number;
  @Column('text') time!: string;
  @Column('text') kind!: AuditRecord['kind'];
  @Column('text', { nullable: true }) agent!: string | null;
  @Column('text') person!: string;
  @Column('text') credentialId!: string;
  @Column('text', { nullable: true }) source!: string | null;
  @Column('text') tool!: string;
  @Column('text', { nullable: true }) endpoint!: string | null;
  @Column('text', { nullable: true }) target!: string | null;
  @Column('text') outcome!: Outcome;
  @Column('text', { nullable: true }) code!: string | null;
  @Column('integer', { nullable: true }) durationMs!: number | null;
  @Column('text') argumentsHash!: string;
  @Column('bigint', { nullable: true }) completes!: number | null;
  /** Ties the record to the one before it. */
  @Column('text') link!: string;
}

/** Where a workspace's chain ends. */
@Entity('audit_heads')
export class AuditHeadRow {
  @PrimaryColumn('text') workspace!: string;
  @Column('bigint') seq!: number;
  @Column('text') link!: string;
  @Column('text') seal!: string;
}

/** Where it begins: after the last record that retention removed. */
@Entity('audit_bases')
export class AuditBaseRow {
  @PrimaryColumn('text') workspace!: string;
  @Column('bigint') seq!: number;
  @Column('text') link!: string;
  @Column('bigint', { nullable: true }) keepSeconds!: number | null;
  @Column('text') seal!: string;
}

/** What a whole stretch of the log holds, in brief. It can be made again from the records at any time. */
@Entity('audit_digests')
export class AuditDigestRow {
  @PrimaryColumn('text') workspace!: string;
  @PrimaryColumn('bigint') stretch!: number;
  @Column('text') earliest!: string;
  @Column('text') latest!: string;
  @Column('text') spanSeal!: string;
  @Column('text') talliesSeal!: string;
  @Column('text') tallies!: string;
}
