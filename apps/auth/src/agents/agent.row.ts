import type { Caller, Grant } from '@sluice/contracts';
import { Column, Entity, type FindOptionsWhere, Index, PrimaryColumn } from 'typeorm';

@Entity('auth_agents')
@Index('auth_agents_by_name', ['workspace', 'name'], { unique: true })
export class AgentRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') workspace!: string;
  @Column('text') name!: string;
  @Column('text') ownerId!: string;
  @Column('simple-json') grants!: Grant[];
  @Column('text') createdAt!: string;
  /** Kept here too, since a connection that has ended is deleted. */
  @Column('text', { nullable: true }) lastUsedAt!: string | null;
}

/** An admin manages every agent of the workspace, a member their own. */
export function managedBy({ workspace, person }: Caller): FindOptionsWhere<AgentRow> {
  return person.role === 'admin' ? { workspace } : { workspace, ownerId: person.id };
}
