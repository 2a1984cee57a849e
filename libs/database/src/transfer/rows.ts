import type { EntityManager } from 'typeorm';
import type { Row, TableShape } from './store.ts';

/** About how much of a table is in memory at once, unless one row is larger. */
export const BATCH_BYTES = 512 * 1024;
const PARAMETERS_PER_INSERT = 4000;

export function selectAll({ name, columns }: TableShape): string {
  return `SELECT ${columns.map(quoted).join()} FROM ${quoted(name)}`;
}

export async function insertRows(
  manager: EntityManager,
  { name, columns }: TableShape,
  rows: Row[],
): Promise<void> {
  const { driver } = manager.dataSource;
  const step = Math.floor(PARAMETERS_PER_INSERT / columns.length);
  for (let start = 0; start < rows.length; start += step) {
    const some = rows.slice(start, start + step);
    let count = 0;
    const tuples = some.map(() => `(${columns.map(() => driver.createParameter('', count++)).join()})`);
    // Both kinds of database take 0 and 1 for a boolean.
    const values = some.flat().map((value) => (typeof value === 'boolean' ? Number(value) : value));
    await manager.query(
      `INSERT INTO ${quoted(name)} (${columns.map(quoted).join()}) VALUES ${tuples.join()}`,
      values,
    );
  }
}

export function quoted(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
