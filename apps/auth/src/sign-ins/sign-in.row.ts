import type { OwnedBinding, SignInRef, SignInView } from '@sluice/contracts';
import { Column, Entity, Index, PrimaryColumn } from 'typeorm';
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

export function refOf({ workspace, sourceId, id }: SignInRow): SignInRef {
  return { workspace, sourceId, signInId: id };
}

export function viewOf({ profile, terms, endedBecause, createdAt }: SignInRow, source: string): SignInView {
  const status = endedBecause === null ? 'active' : 'ended';
  return { source, profile, issuer: terms.service.issuer, status, signedInAt: createdAt };
}
