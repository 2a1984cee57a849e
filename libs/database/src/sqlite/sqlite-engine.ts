import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type Sqlite from 'better-sqlite3';
import { DataSource } from 'typeorm';
import type { Engine, Schema, Work } from '../engine.ts';
import { migrate, optionsFor } from '../migration.ts';
import { completeTransaction } from '../transaction.ts';
import { Turns } from '../turns.ts';
import { Flusher } from './flusher.ts';

const FOR_STATE = ['synchronous = FULL', 'secure_delete = ON'];
// Each checkpoint waits for the disk, so a busy log has fewer and larger ones.
const FOR_A_LOG = ['synchronous = NORMAL', 'wal_autocheckpoint = 4000'];
const MAX_OPEN_MS = 10_000;
const MAX_LOCK_WAIT_MS = 5000;

/**
 * TypeORM shares one SQLite connection, so a statement would join, and roll back with, whichever transaction
 * happens to be open. All work therefore takes turns. The file's lock does the same for other processes' writes.
 */
export class SqliteEngine implements Engine {
  readonly label: string;
  private readonly source: DataSource;
  private readonly flusher: Flusher | undefined;
  private readonly turns = new Turns();

  constructor(schema: Schema, folder: string) {
    this.label = join(folder, `${schema.name}.sqlite`);
    this.flusher = schema.skipDiskFlush && new Flusher(`${this.label}-wal`);
    this.source = new DataSource({
      ...optionsFor(schema),
      type: 'better-sqlite3',
      database: this.label,
      timeout: MAX_LOCK_WAIT_MS,
      prepareDatabase: async (sqlite: Sqlite.Database): Promise<void> => {
        await useWriteAheadLog(sqlite);
        for (const pragma of schema.skipDiskFlush ? FOR_A_LOG : FOR_STATE) sqlite.pragma(pragma);
      },
    });
  }

  async open(): Promise<void> {
    mkdirSync(dirname(this.label), { recursive: true, mode: 0o700 });
    await this.source.initialize();
    await this.write(migrate);
  }

  read<Result>(work: Work<Result>): Promise<Result> {
    return this.transact('BEGIN', work);
  }

  write<Result>(work: Work<Result>): Promise<Result> {
    this.flusher?.flushSoon();
    return this.transact('BEGIN IMMEDIATE', work);
  }

  async dropOldPages(): Promise<void> {
    await this.turns.take(async () => {
      // A backup may read for long, and waiting for it would stop this whole process.
      await this.source.query('PRAGMA busy_timeout = 50');
      await this.source
        .query('PRAGMA wal_checkpoint(TRUNCATE)')
        .finally(() => this.source.query(`PRAGMA busy_timeout = ${MAX_LOCK_WAIT_MS}`));
    });
  }

  async close(): Promise<void> {
    if (this.source.isInitialized) await this.turns.take(() => this.source.destroy());
  }

  private transact<Result>(begin: string, work: Work<Result>): Promise<Result> {
    return this.turns.take(async () => {
      const runner = this.source.createQueryRunner();
      await runner.query(begin);
      return completeTransaction(runner, work);
    });
  }
}

/** When two processes switch a new file at once, SQLite refuses one of them rather than making it wait. */
async function useWriteAheadLog(sqlite: Sqlite.Database): Promise<void> {
  for (const giveUpAt = performance.now() + MAX_OPEN_MS; ; await sleep(20)) {
    try {
      return void sqlite.pragma('journal_mode = WAL');
    } catch (error) {
      if ((error as { code?: string }).code !== 'SQLITE_BUSY' || performance.now() > giveUpAt) throw error;
    }
  }
}
