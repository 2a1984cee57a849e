import type { EntityManager } from 'typeorm';
import { migrate } from '../migration.ts';

export async function prepare(manager: EntityManager): Promise<void> {
  const [{ encoding }] = await manager.sql<[{ encoding: string }]>`
    SELECT current_setting('server_encoding') AS encoding`;
  if (encoding !== 'UTF8')
    throw new Error(`its encoding is ${encoding}. Create the database with ENCODING 'UTF8'.`);
  if (await migrate(manager)) await compareByBytes(manager);
}

/** Text then sorts as in SQLite, whatever the database's locale, and no upgrade of the system reorders an index. */
async function compareByBytes(manager: EntityManager): Promise<void> {
  const tables = manager.dataSource.entityMetadatas.map(({ tableName }) => tableName);
  const changes = await manager.sql<{ statement: string }[]>`
    SELECT format('ALTER TABLE %I %s', table_name,
      string_agg(format('ALTER %I TYPE text COLLATE "C"', column_name), ', ')) AS statement
    FROM information_schema.columns
    WHERE table_schema = current_schema() AND table_name = ANY(${tables})
      AND data_type = 'text' AND collation_name IS NULL
    GROUP BY table_name`;
  for (const { statement } of changes) await manager.query(statement);
}
