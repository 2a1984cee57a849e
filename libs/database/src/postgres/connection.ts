import type { PoolClient } from 'pg';
import type { DataSource, QueryFailedError } from 'typeorm';
import type { PostgresDriver } from 'typeorm/driver/postgres/PostgresDriver.js';
import { PostgresQueryRunner } from 'typeorm/driver/postgres/PostgresQueryRunner.js';
import { Turns } from '../turns.ts';
import { connectionLost, failureOf } from './failures.ts';
import { toStored } from './values.ts';

/** A connection from the pool, for one transaction. */
export class Connection extends PostgresQueryRunner {
  /** A server that has gone silent closes no socket, so a statement gives up after this long. */
  patienceMs = 0;
  private readonly statements = new Turns();
  private failure: Error | undefined;

  constructor(
    source: DataSource,
    private readonly isWriting: boolean,
  ) {
    super(source.driver as PostgresDriver, 'master');
    this.manager = source.createEntityManager(this);
  }

  override query<Result>(sql: string, parameters?: unknown[], isStructured?: boolean): Promise<Result> {
    return this.statements.take(async () => {
      // PostgreSQL would take the COMMIT of a failed transaction for a ROLLBACK, and report success.
      if (this.failure && sql === 'COMMIT') throw this.failure;
      if (this.isReleased) throw connectionLost();
      const client = (await this.connect()) as PoolClient;
      const hangUp = (): void => void client.connection.stream.destroy(new Error('no answer came in time'));
      const timer = setTimeout(hangUp, this.patienceMs);
      try {
        return (await super.query(sql, parameters?.map(toStored), isStructured)) as Result;
      } catch (error) {
        this.failure = failureOf(error as QueryFailedError, this.isWriting && sql === 'COMMIT');
        throw this.failure;
      } finally {
        clearTimeout(timer);
      }
    });
  }

  /** Keeps the pool from handing it out again. */
  async discard(): Promise<void> {
    this.releaseCallback?.(new Error('discarded'));
    this.releaseCallback = undefined;
    await this.release();
  }
}
