import { Entity, PrimaryColumn } from 'typeorm';

/** A vault that has started. It may have ended since. */
@Entity('vault_replicas')
export class ReplicaRow {
  /** On the bus. */
  @PrimaryColumn('text') address!: string;
}
