import type { FileNote, Rules } from '@sluice/contracts';
import { EXACT_JSON } from '@sluice/database';
import type { SourceSettings } from '@sluice/source-format';
import { Column, Entity, PrimaryColumn } from 'typeorm';

export interface Place {
  workspace: string;
  /** The folder's name, which is not always a valid slug. */
  slug: string;
}

/** What each file held when it last agreed with the database. Whatever differs from this is a person's edit. */
interface Agreed {
  /** Holds no secret. */
  settings?: SourceSettings;
  /** Of the `config.json` that was last taken in. */
  configStamp?: string;
  isProposal?: boolean;
  rules?: Rules;
  /** Digests. */
  guide?: string;
  icon?: string;
}

/** What the keeper knows of a folder. It outlives its source until the folder is out of the way. */
@Entity('registry_folders')
export class FolderRow implements Place {
  @PrimaryColumn('text') workspace!: string;
  @PrimaryColumn('text') slug!: string;
  /** Null until the folder has given a source. */
  @Column('text', { nullable: true }) sourceId!: string | null;
  @Column('text') path!: string;
  /** The `stateOf` that was last dealt with. */
  @Column('text') seen!: string;
  @Column(EXACT_JSON) agreed!: Agreed;
  @Column('boolean') isRemoved!: boolean;
  @Column('simple-json') faults!: FileNote[];
  @Column('simple-json') warnings!: FileNote[];
}
