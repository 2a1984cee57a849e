import { SluiceError } from '@sluice/contracts';
import { isPostgresUrl } from '@sluice/runtime';
import type { Engine, Schema, Work } from './engine.ts';
import { SqliteEngine } from './sqlite/sqlite-engine.ts';

/**
 * One schema, in SQLite or PostgreSQL. Its writes take turns across all replicas, so what a write has read stays
 * true until it commits. Work must not wait on the bus or on this database, nor go on after a statement has failed.
 */
export class Database {
  private constructor(private readonly engine: Engine) {}

  /** `location` is the URL of a PostgreSQL database, or the folder of the SQLite files. */
  static async open(schema: Schema, location: string): Promise<Database> {
    const engine = isPostgresUrl(location)
      ? new (await import('./postgres/postgres-engine.ts')).PostgresEngine(schema, location)
      : new SqliteEngine(schema, location);
    try {
      await engine.open();
    } catch (error) {
      await engine.close();
      const { message } = ((error as Error).cause ?? error) as Error;
      throw new SluiceError('invalid_setting', `Cannot open ${engine.label}: ${message}`);
    }
    return new Database(engine);
  }

  /** All of `work` sees the data as it was at one moment. It changes nothing. */
  read<Result>(work: Work<Result>): Promise<Result> {
    return this.engine.read(work);
  }

  /** Runs `work` in a transaction, and resolves once that is committed. */
  write<Result>(work: Work<Result>): Promise<Result> {
    return this.engine.write(work);
  }

  /** Empties SQLite's write-ahead log, which keeps earlier versions of erased data. */
  dropOldPages(): Promise<void> {
    return this.engine.dropOldPages();
  }

  onApplicationShutdown(): Promise<void> {
    return this.engine.close();
  }
}
