import { Column, Entity, Index, type FindOperator, IsNull, MoreThan, Or } from 'typeorm';
import { SubjectColumns, timeIn } from './approval.row.ts';

/** It has the id of the approval that was allowed for an hour or always. */
@Entity('registry_standing_approvals')
@Index('registry_standing_by_call', ['agentId', 'sourceId'])
export class StandingApprovalRow extends SubjectColumns {
  @Column('text') decidedBy!: string;
  @Column('text') decidedAt!: string;
  @Column('text', { nullable: true }) expiresAt!: string | null;
}

export function inForce(): { expiresAt: FindOperator<string> } {
  return { expiresAt: Or<string>(IsNull() as FindOperator<string>, MoreThan(timeIn())) };
}
