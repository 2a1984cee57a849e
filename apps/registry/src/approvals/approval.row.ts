import {
  type ApprovalSpan,
  type ApprovalState,
  type ApprovalStatus,
  type Caller,
  SluiceError,
} from '@sluice/contracts';
import { Column, Entity, Index, type EntityManager, PrimaryColumn } from 'typeorm';

/** Who may call what. The names are for display: only the ids decide. */
export abstract class SubjectColumns {
  @PrimaryColumn('text') id!: string;
  @Column('text') workspace!: string;
  @Column('text') agentId!: string;
  @Column('text') agent!: string;
  @Column('text') ownerId!: string;
  @Column('text') owner!: string;
  @Column('text') sourceId!: string;
  @Column('text') source!: string;
  @Column('text') tool!: string;
  @Column('text') covers!: string;
  @Column('text') profile!: string;
}

@Entity('registry_approvals')
@Index('registry_approvals_by_call', ['fingerprint'])
@Index('registry_approvals_by_status', ['status', 'workspace', 'agentId'])
export class ApprovalRow extends SubjectColumns {
  @Column('text') sourceTool!: string;
  /** Erased with the arguments, which could be guessed from it; after a denial, once the agent has been told. */
  @Column('text', { nullable: true }) fingerprint!: string | null;
  /** Loaded only by `argumentsOf`. */
  @Column('text', { nullable: true, select: false }) argumentsJson?: string | null;
  @Column('integer') argumentsBytes!: number;
  @Column('text') status!: ApprovalStatus;
  @Column('text') createdAt!: string;
  @Column('text') expiresAt!: string;
  @Column('text', { nullable: true }) decidedBy!: string | null;
  @Column('text', { nullable: true }) decidedAt!: string | null;
  @Column('text', { nullable: true }) span!: ApprovalSpan | null;
  /** The standing approval that allowed it, and whose withdrawal ends it. */
  @Column('text', { nullable: true }) standingId!: string | null;
  @Column('text', { nullable: true }) reason!: string | null;
}

/** The statuses of a call that can still run. */
export const OPEN: ApprovalStatus[] = ['pending', 'approved'];

/** Goes with every change to another status. */
export const ERASED = { fingerprint: null, argumentsJson: null };

export function timeIn(ms: number = 0): string {
  return new Date(Date.now() + ms).toISOString();
}

/** An approval expires on time, whether or not the sweeper has been by. */
export function statusOf({ status, expiresAt }: ApprovalRow): ApprovalStatus {
  return OPEN.includes(status) && expiresAt <= timeIn() ? 'expired' : status;
}

export function subjectColumnsOf(row: SubjectColumns): Pick<SubjectColumns, keyof SubjectColumns> {
  const { id, workspace, agentId, agent, ownerId, owner, sourceId, source, tool, covers, profile } = row;
  return { id, workspace, agentId, agent, ownerId, owner, sourceId, source, tool, covers, profile };
}

export function stateOf(row: ApprovalRow): ApprovalState {
  const { sourceTool, expiresAt, decidedBy, reason } = row;
  return { ...subjectColumnsOf(row), sourceTool, status: statusOf(row), expiresAt, decidedBy, reason };
}

/** An agent sees its own approvals, a member those of their agents, an admin all. */
export function visibleTo({ workspace, agent, person }: Caller): Partial<SubjectColumns> {
  if (agent) return { workspace, agentId: agent.id };
  return person.role === 'admin' ? { workspace } : { workspace, ownerId: person.id };
}

export async function findApproval(manager: EntityManager, caller: Caller, id: string): Promise<ApprovalRow> {
  const row = await manager.findOneBy(ApprovalRow, { ...visibleTo(caller), id });
  if (row) return row;
  throw new SluiceError('approval_not_found', `You have no approval ${id} in "${caller.workspace}".`);
}

export async function argumentsOf(manager: EntityManager, row: ApprovalRow): Promise<string | null> {
  if (!OPEN.includes(statusOf(row))) return null;
  const select = { id: true, argumentsJson: true };
  return (await manager.findOne(ApprovalRow, { where: { id: row.id }, select }))?.argumentsJson ?? null;
}
