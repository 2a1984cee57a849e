import { Column, Entity, PrimaryColumn } from 'typeorm';

/** Which connectors replica holds a source's processes, or one upstream session. */
@Entity('registry_placements')
export class PlacementRow {
  @PrimaryColumn('text') sourceId!: string;
  /** Which of the source's connections: a runner's, or those of one person and sign-in. */
  @PrimaryColumn('text') connections!: string;
  @Column('text') host!: string;
}
