import {
  type DataSourceOptions,
  type EntityManager,
  MigrationExecutor,
  type MigrationInterface,
  type QueryRunner,
} from 'typeorm';
import type { Schema } from './engine.ts';

/**
 * One step forward. TypeORM orders steps by the timestamp that ends `name`. A released step never changes, and
 * none is undone: going back means restoring a copy.
 */
export function defineMigration(
  name: string,
  up: (runner: QueryRunner) => Promise<void>,
): new () => MigrationInterface {
  return class {
    readonly name = name;
    readonly up = up;
    down(): Promise<never> {
      return Promise.reject(new Error(`${name} cannot be undone`));
    }
  };
}

export function optionsFor({
  name,
  entities,
  migrations,
}: Schema): Pick<DataSourceOptions, 'entities' | 'migrations' | 'migrationsTableName'> {
  return { entities, migrations, migrationsTableName: `${name}_migrations` };
}

/** Runs as one write, so of replicas that start together one migrates and the others wait. True if it changed anything. */
export async function migrate({ dataSource, queryRunner }: EntityManager): Promise<boolean> {
  const executor = new MigrationExecutor(dataSource, queryRunner);
  executor.transaction = 'all';
  const known = new Set(dataSource.migrations.map(({ name }) => name));
  if ((await executor.getExecutedMigrations()).some(({ name }) => !known.has(name)))
    throw new Error('a newer release of Sluice has written it. Upgrade Sluice.');
  return (await executor.executePendingMigrations()).length > 0;
}
