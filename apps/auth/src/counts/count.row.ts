import { Column, Entity, PrimaryColumn } from 'typeorm';

/** A count, such as of the wrong passwords tried for one name, in the period that ends at `endsAt`. */
@Entity('auth_attempts')
export class CountRow {
  @PrimaryColumn('text') id!: string;
  @Column('bigint') used!: number;
  @Column('text') endsAt!: string;
}
