import type { QueryRunner } from 'typeorm';
import type { Work } from './engine.ts';

/**
 * Runs `work` in a transaction that has just begun, and ends that. TypeORM cannot begin one that takes a lock, so
 * it is told of ours, and joins it rather than committing one of its own.
 */
export async function completeTransaction<Result>(runner: QueryRunner, work: Work<Result>): Promise<Result> {
  Object.assign(runner, { isTransactionActive: true, transactionDepth: 1 });
  try {
    const result = await work(runner.manager);
    await runner.query('COMMIT');
    return result;
  } catch (error) {
    // After some failures the database has rolled back already.
    await runner.query('ROLLBACK').catch(() => {});
    throw error;
  } finally {
    Object.assign(runner, { isTransactionActive: false, transactionDepth: 0 });
  }
}
