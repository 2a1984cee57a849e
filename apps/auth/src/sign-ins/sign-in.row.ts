import {
  type AccountRef,
  type Caller,
  type OwnedBinding,
  profileKeyOf,
  type SignInRef,
  type SignInView,
  SluiceError,
} from '@sluice/contracts';
import { Column, Entity, type EntityManager, Index, PrimaryColumn } from 'typeorm';
import type { SignInService } from './protocol/service.ts';

/** An OAuth client, with the place of its secret in the vault. */
export interface StoredClient {
  id: string;
  authMethod?: string;
  secretAt?: OwnedBinding;
}

/** All that is settled when a sign-in begins, and holds for its life. */
export interface Terms {
  /** The source's, then. Its tokens go nowhere else. */
  destination: string;
  ownHosts: string[];
  service: SignInService;
  client: StoredClient;
}

/** The `personId` and `profileKey` of the sign-in that serves a whole workspace. */
export const EVERYONE = '*';

/** One account's sign-in to one source. Its tokens are in the vault. */
@Entity('auth_sign_ins')
@Index('auth_sign_ins_by_account', ['workspace', 'personId', 'profileKey', 'sourceId'], { unique: true })
export class SignInRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') workspace!: string;
  @Column('text') sourceId!: string;
  @Column('text') personId!: string;
  @Column('text') profileKey!: string;
  @Column('text', { nullable: true }) profile!: string | null;
  @Column('simple-json') terms!: Terms;
  @Column('text') createdAt!: string;
  /** Set once the provider has refused to refresh it. */
  @Column('text', { nullable: true }) endedBecause!: string | null;
  /** Rises with each refresh. */
  @Column('integer') version!: number;
  @Column('text', { nullable: true }) leaseOwner!: string | null;
  /** Empty while nobody refreshes it. */
  @Column('text') leaseRenewedAt!: string;
}

export type Account = Pick<SignInRow, 'workspace' | 'personId' | 'profileKey'>;

/** Null stands for the whole workspace. */
export function profileOf(caller: Caller, { profile = caller.profile, account }: AccountRef): string | null {
  return account === 'workspace' ? null : profile;
}

export function accountOf(workspace: string, personId: string, profile: string | null): Account {
  return profile === null
    ? { workspace, personId: EVERYONE, profileKey: EVERYONE }
    : { workspace, personId, profileKey: profileKeyOf(profile) };
}

export function assertMayChange(role: Caller['person']['role'] | undefined, profile: string | null): void {
  if (profile !== null || role === 'admin') return;
  throw new SluiceError('forbidden', 'Only an admin may sign the whole workspace in or out.');
}

/** By source: the person's sign-in under that profile, or else the whole workspace's. */
export async function signInsOf(
  manager: EntityManager,
  workspace: string,
  personId: string,
  profile: string,
): Promise<Record<string, string> | undefined> {
  const rows = await manager.find(SignInRow, {
    where: [accountOf(workspace, personId, null), accountOf(workspace, personId, profile)],
    select: { id: true, sourceId: true, personId: true },
  });
  if (rows.length === 0) return undefined;
  const ownLast = rows.sort((a, b) => Number(a.personId === personId) - Number(b.personId === personId));
  return Object.fromEntries(ownLast.map(({ sourceId, id }) => [sourceId, id]));
}

export function refOf({ workspace, sourceId, id }: SignInRow): SignInRef {
  return { workspace, sourceId, signInId: id };
}

export function viewOf({ profile, terms, endedBecause, createdAt }: SignInRow, source: string): SignInView {
  const status = endedBecause === null ? 'active' : 'ended';
  return { source, profile, issuer: terms.service.issuer, status, signedInAt: createdAt };
}
