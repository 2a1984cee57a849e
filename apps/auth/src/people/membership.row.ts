import { defaultRoleOf, type Grant, type MemberRole } from '@sluice/contracts';
import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('auth_memberships')
export class MembershipRow {
  @PrimaryColumn('text') workspace!: string;
  @PrimaryColumn('text') personId!: string;
  @Column('text') role!: MemberRole;
  @Column('simple-json') grants!: Grant[];
  @Column('text') createdAt!: string;
}

export function defaultGrants(role: MemberRole): Grant[] {
  return [{ sourceId: null, role: defaultRoleOf(role) }];
}

export function newMembership(
  workspace: string,
  personId: string,
  role: MemberRole,
  grants: Grant[] = defaultGrants(role),
): MembershipRow {
  return { workspace, personId, role, grants, createdAt: new Date().toISOString() };
}
