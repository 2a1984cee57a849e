import { Column, Entity, Index, PrimaryColumn } from 'typeorm';

@Entity('vault_secrets')
@Index('vault_secrets_by_key', ['workspace', 'keyVersion'])
export class SecretRow {
  @PrimaryColumn('text') workspace!: string;
  @PrimaryColumn('text') sourceId!: string;
  /** Empty for a secret of the whole workspace. */
  @PrimaryColumn('text') ownerId!: string;
  /** Part of the key, so that a source keeps its secret until its move to another destination is committed. */
  @PrimaryColumn('text') destinationHash!: string;
  @PrimaryColumn('text') name!: string;
  @Column('integer') keyVersion!: number;
  @Column('text') sealed!: string;
}
