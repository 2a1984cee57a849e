import type { EntityManager, EntitySchema, MigrationInterface } from 'typeorm';

/** The tables that one service owns. Each one's name begins with `name` and an underscore. */
export interface Schema {
  name: string;
  /** That service, unless the schema is named after it. */
  service?: string;
  entities: ((new () => object) | EntitySchema)[];
  migrations: (new () => MigrationInterface)[];
  /** On SQLite, a commit does not wait for the disk. It survives a crash of Sluice, and a power cut a moment later. */
  skipDiskFlush?: true;
  /** Tables that a backup leaves out, such as a full-text index, and how a restore fills them from the others. */
  derived?: {
    tables: string[];
    rebuild(write: <Result>(work: Work<Result>) => Promise<Result>): Promise<void>;
  };
  /** Ends what may be used only once, since a backup cannot tell whether it was used later. */
  afterRestore?: Work<unknown>;
}

export type Work<Result> = (manager: EntityManager) => Promise<Result>;

/** What keeps the promises of `Database` on one kind of database. */
export interface Engine {
  /** For messages. It holds no password. */
  readonly label: string;
  /** Connects and migrates. */
  open(): Promise<void>;
  read<Result>(work: Work<Result>): Promise<Result>;
  write<Result>(work: Work<Result>): Promise<Result>;
  dropOldPages(): Promise<void>;
  close(): Promise<void>;
}
