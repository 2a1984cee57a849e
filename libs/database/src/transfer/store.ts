import type { Schema } from '../engine.ts';

export type Row = (string | number | boolean | null)[];

export interface TableShape {
  name: string;
  columns: string[];
}

/** Every schema as it was at one moment, while the services go on writing. */
export interface Snapshot {
  /** Moves that moment to now. Call it before the first read. */
  renew(): Promise<void>;
  /** As the database has them, whether or not an entity describes them. */
  tables(schema: Schema): Promise<TableShape[]>;
  /** A few rows at a time, in no order. */
  rows(schema: Schema, table: TableShape): AsyncIterable<Row[]> | Iterable<Row[]>;
  close(): Promise<void>;
}

/** The data of all services together, for the tools that copy or replace it. */
export interface Store {
  /** For messages. It holds no password. */
  readonly label: string;
  /** Whether a service is connected to it. */
  isInUse(): Promise<boolean>;
  /** The names of the schemas that it lacks. */
  missing(): Promise<string[]>;
  /** The files which say that a service has gone on to another database. */
  leftBehindMarks(): string[];
  snapshot(): Promise<Snapshot>;
  /** Makes an empty place for new data beside the present data. Returns its location, for `Database.open`. */
  openStage(): Promise<string>;
  dropStage(): Promise<void>;
  /**
   * Puts the staged data in place. The present data moves into `asideFolder`, or in PostgreSQL into a schema
   * named after that folder. Returns where it is, if there was any.
   */
  swap(asideFolder: string): Promise<string | undefined>;
}
