import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { move } from '@sluice/runtime';
import Sqlite from 'better-sqlite3';
import type { Schema } from '../engine.ts';
import { LEFT_BEHIND } from './left-behind.ts';
import { BATCH_BYTES, selectAll } from './rows.ts';
import type { Row, Snapshot, Store, TableShape } from './store.ts';

// A write-ahead log first: left behind, it would be applied to the file that takes its database's place.
const ENDINGS = ['.sqlite-wal', '.sqlite-shm', '.sqlite-journal', '.sqlite', LEFT_BEHIND];

export class SqliteStore implements Store {
  private readonly stage: string;

  constructor(
    private readonly schemas: Schema[],
    readonly label: string,
  ) {
    this.stage = join(label, '.restoring');
  }

  async isInUse(): Promise<boolean> {
    return this.schemas
      .map((schema) => fileOf(this.label, schema))
      .some((file) => existsSync(file) && isOpen(file));
  }

  async missing(): Promise<string[]> {
    return this.schemas.filter((schema) => !existsSync(fileOf(this.label, schema))).map(({ name }) => name);
  }

  leftBehindMarks(): string[] {
    return this.schemas
      .map((schema) => fileOf(this.label, schema, LEFT_BEHIND))
      .filter((mark) => existsSync(mark));
  }

  async snapshot(): Promise<Snapshot> {
    return new SqliteSnapshot(this.schemas, this.label);
  }

  async openStage(): Promise<string> {
    await this.dropStage();
    return this.stage;
  }

  async dropStage(): Promise<void> {
    rmSync(this.stage, { recursive: true, force: true });
  }

  async swap(asideFolder: string): Promise<string | undefined> {
    const aside = join(asideFolder, 'data');
    const hadData = this.moveAll(this.label, aside);
    this.moveAll(this.stage, this.label);
    return hadData ? aside : undefined;
  }

  private moveAll(from: string, to: string): boolean {
    const present = this.schemas
      .flatMap((schema) => ENDINGS.map((ending) => ({ schema, ending })))
      .filter(({ schema, ending }) => existsSync(fileOf(from, schema, ending)));
    for (const { schema, ending } of present) {
      const target = fileOf(to, schema, ending);
      mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
      move(fileOf(from, schema, ending), target);
    }
    return present.length > 0;
  }
}

/** Each schema is a file with a transaction of its own. They show one moment if none changed while they began. */
class SqliteSnapshot implements Snapshot {
  private readonly readers: Map<Schema, Sqlite.Database>;
  /** One for each reader but the last, whose beginning is the moment. A reader cannot see what came after it began. */
  private readonly watchers: Sqlite.Database[];

  constructor(schemas: Schema[], folder: string) {
    const open = (schema: Schema): Sqlite.Database =>
      new Sqlite(fileOf(folder, schema), { fileMustExist: true });
    const busiestLast = schemas.toSorted((a, b) => Number(!!a.skipDiskFlush) - Number(!!b.skipDiskFlush));
    this.readers = new Map(busiestLast.map((schema) => [schema, open(schema)]));
    this.watchers = busiestLast.slice(0, -1).map(open);
  }

  async renew(): Promise<void> {
    const versions = (): string =>
      this.watchers.map((each) => each.pragma('data_version', { simple: true })).join();
    for (; ; await sleep(1)) {
      const before = versions();
      for (const reader of this.readers.values())
        reader.exec(`${reader.inTransaction ? 'ROLLBACK;' : ''} BEGIN; SELECT 1 FROM sqlite_schema LIMIT 1`);
      if (versions() === before) return;
    }
  }

  async tables(schema: Schema): Promise<TableShape[]> {
    const names = (sql: string, ...values: string[]): string[] =>
      this.readers
        .get(schema)!
        .prepare<string[], string>(sql)
        .pluck()
        .all(...values);
    return names(
      "SELECT name FROM pragma_table_list WHERE type <> 'shadow' AND name NOT GLOB 'sqlite_*' ORDER BY name",
    ).map((name) => ({ name, columns: names('SELECT name FROM pragma_table_info(?)', name) }));
  }

  *rows(schema: Schema, table: TableShape): Iterable<Row[]> {
    let batch: Row[] = [];
    let bytes = 0;
    for (const row of this.readers.get(schema)!.prepare<[], Row>(selectAll(table)).raw().iterate()) {
      batch.push(row);
      for (const value of row) bytes += typeof value === 'string' ? value.length : 8;
      if (bytes < BATCH_BYTES) continue;
      yield batch;
      [batch, bytes] = [[], 0];
    }
    if (batch.length > 0) yield batch;
  }

  async close(): Promise<void> {
    for (const connection of [...this.watchers, ...this.readers.values()]) connection.close();
  }
}

/** Services that have a home each are copied from a folder that holds those homes, under the services' names. */
function fileOf(folder: string, { name, service = name }: Schema, ending: string = '.sqlite'): string {
  const home = join(folder, service);
  return join(existsSync(home) ? join(home, 'data') : folder, name + ending);
}

/** Every connection to a file with a write-ahead log holds a shared lock, even while it is idle. */
function isOpen(file: string): boolean {
  const probe = new Sqlite(file, { timeout: 0 });
  try {
    probe.exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK');
    return false;
  } catch (error) {
    // A damaged file is no obstacle: it is the usual reason for a restore.
    return (error as { code: string }).code.startsWith('SQLITE_BUSY');
  } finally {
    probe.close();
  }
}
