import type { Grant, KeyView, SessionKind } from '@sluice/contracts';
import { Column, Entity, Index, PrimaryColumn } from 'typeorm';

export interface ConnectedClient {
  id: string;
  name: string;
  redirectHost: string;
  /** The audience of its tokens. */
  resource: string;
}

/** An agent's API key, an OAuth client's connection, the token in the server's home, or a person's session. */
@Entity('auth_credentials')
export class CredentialRow {
  @PrimaryColumn('text') id!: string;
  @Column('text') kind!: 'key' | 'oauth' | 'host' | SessionKind;
  @Index('auth_credentials_by_hash', { unique: true }) @Column('text') tokenHash!: string;
  /** A key's last characters. */
  @Column('text', { nullable: true }) endsIn!: string | null;
  @Column('text') personId!: string;
  @Index('auth_credentials_by_agent') @Column('text', { nullable: true }) agentId!: string | null;
  @Column('simple-json', { nullable: true }) scope!: Grant[] | null;
  /** Null follows the workspace's default. */
  @Column('text', { nullable: true }) profile!: string | null;
  @Column('simple-json', { nullable: true }) client!: ConnectedClient | null;
  @Column('text') createdAt!: string;
  @Column('text', { nullable: true }) expiresAt!: string | null;
  @Column('text', { nullable: true }) revokedAt!: string | null;
  @Column('text', { nullable: true }) lastUsedAt!: string | null;
}

export function statusOf({ revokedAt, expiresAt }: CredentialRow): KeyView['status'] {
  if (revokedAt) return 'revoked';
  return expiresAt && Date.parse(expiresAt) <= Date.now() ? 'expired' : 'active';
}
