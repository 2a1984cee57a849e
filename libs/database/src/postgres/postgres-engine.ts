import { setTimeout as sleep } from 'node:timers/promises';
import { log } from '@sluice/runtime';
import pg from 'pg';
import { DataSource, QueryRunnerProviderAlreadyReleasedError } from 'typeorm';
import type { Engine, Schema, Work } from '../engine.ts';
import { optionsFor } from '../migration.ts';
import { Outage } from '../outage.ts';
import { completeTransaction } from '../transaction.ts';
import { Turns } from '../turns.ts';
import { Connection } from './connection.ts';
import { connectionLost, isOutage } from './failures.ts';
import { labelOf } from './label.ts';
import { prepare } from './prepare.ts';
import { types } from './values.ts';

const CONNECTIONS = 5;
const MAX_CONNECT_MS = 5000;
/** Work waits this long for a server that is away, which hides a quick restart. */
const RECONNECT_MS = 2000;
const RETRY_PAUSE_MS = 100;
/** A write that has not begun by then fails while its caller on the bus still listens. */
const FOR_WORK = { turnMs: 8000, statementMs: 15_000 };
const FOR_MIGRATING = { turnMs: 600_000, statementMs: 600_000 };
/** The server takes the lock from a replica that has frozen, or been cut off, while it wrote. */
const MAX_IDLE_MS = 6000;
/** Lets the server's own timeout come first. */
const GRACE_MS = 1000;

/**
 * A write holds an advisory lock on its schema until it commits, and a read is a snapshot that waits for nobody.
 * Nothing outlasts a transaction, so a pooler may stand in between.
 */
export class PostgresEngine implements Engine {
  readonly label: string;
  private readonly source: DataSource;
  private readonly writes = new Turns();
  private readonly underWay = new Set<Promise<unknown>>();
  private isAway = false;

  constructor(
    private readonly schema: Schema,
    url: string,
  ) {
    this.label = labelOf(url);
    this.source = new DataSource({
      ...optionsFor(schema),
      type: 'postgres',
      driver: pg,
      applicationName: `sluice-${schema.name}`,
      poolSize: CONNECTIONS,
      connectTimeoutMS: MAX_CONNECT_MS,
      installExtensions: false,
      // The pool drops an idle connection that breaks, and makes another when one is needed.
      poolErrorHandler: (): void => {},
      extra: {
        connectionString: url,
        types,
        keepAlive: true,
        // One stays open, by which a restore sees that the service runs.
        min: 1,
        idleTimeoutMillis: 60_000,
        // Or a process whose start has failed would linger.
        allowExitOnIdle: true,
      },
    });
  }

  async open(): Promise<void> {
    await reconnecting(performance.now(), () => this.source.initialize());
    await this.transact(prepare, { isWriting: true, askedAt: performance.now(), limits: FOR_MIGRATING });
  }

  read<Result>(work: Work<Result>): Promise<Result> {
    return this.watch(this.transact(work, { isWriting: false, askedAt: performance.now() }));
  }

  write<Result>(work: Work<Result>): Promise<Result> {
    const askedAt = performance.now();
    // Waiting here rather than at the lock leaves the other connections to reads.
    return this.watch(this.writes.take(() => this.transact(work, { isWriting: true, askedAt })));
  }

  /** Autovacuum does that, in its own time. */
  dropOldPages(): Promise<void> {
    return Promise.resolve();
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.underWay);
    if (this.source.isInitialized) await this.source.destroy();
  }

  private async transact<Result>(work: Work<Result>, terms: Terms): Promise<Result> {
    const connection = await reconnecting(terms.askedAt, () => this.begin(terms));
    try {
      return await completeTransaction(connection, work);
    } catch (error) {
      // TypeORM refuses plain SQL by itself once the connection has broken.
      throw error instanceof QueryRunnerProviderAlreadyReleasedError ? connectionLost() : error;
    } finally {
      await connection.release();
    }
  }

  private async begin({ isWriting, askedAt, limits = FOR_WORK }: Terms): Promise<Connection> {
    const leftMs = Math.ceil(askedAt + limits.turnMs - performance.now());
    if (leftMs <= 0) throw new Error('earlier writes took too long');
    const connection = new Connection(this.source, isWriting);
    const bound = `SET LOCAL statement_timeout = ${limits.statementMs}`;
    // Read committed, since a snapshot would date from before the wait for the lock.
    const begin = isWriting
      ? `BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE; ${bound}; SET LOCAL lock_timeout = ${leftMs};
        SET LOCAL idle_in_transaction_session_timeout = ${MAX_IDLE_MS};
        SELECT pg_advisory_xact_lock(hashtext(current_schema() || ' sluice'), hashtext('${this.schema.name}'))`
      : `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${bound}`;
    try {
      connection.patienceMs = leftMs + GRACE_MS;
      await connection.query(begin);
      connection.patienceMs = limits.statementMs + GRACE_MS;
      return connection;
    } catch (error) {
      await connection.discard();
      throw error;
    }
  }

  /** Logs the beginning and the end of an outage, rather than each failure. */
  private async watch<Result>(transaction: Promise<Result>): Promise<Result> {
    this.underWay.add(transaction);
    try {
      const result = await transaction;
      if (this.isAway) log.info({ schema: this.schema.name }, `${this.label} answers again`);
      this.isAway = false;
      return result;
    } catch (error) {
      if (error instanceof Outage && !this.isAway) {
        this.isAway = true;
        log.error({ schema: this.schema.name, cause: error.cause.message }, `${this.label} is not answering`);
      }
      throw error;
    } finally {
      this.underWay.delete(transaction);
    }
  }
}

interface Terms {
  isWriting: boolean;
  askedAt: number;
  limits?: typeof FOR_WORK;
}

/** Only what comes before the work is tried again, so no work runs twice. */
async function reconnecting<Result>(askedAt: number, attempt: () => Promise<Result>): Promise<Result> {
  for (; ; await sleep(RETRY_PAUSE_MS)) {
    try {
      return await attempt();
    } catch (error) {
      if (isOutage(error) && performance.now() - askedAt < RECONNECT_MS) continue;
      throw error instanceof Outage ? error : new Outage(error);
    }
  }
}
