import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('vault_keys')
export class WorkspaceKeyRow {
  @PrimaryColumn('text') workspace!: string;
  @PrimaryColumn('integer') version!: number;
  @Column('text') rootKeyId!: string;
  /** The key, sealed with that root key. */
  @Column('text') sealed!: string;
}
