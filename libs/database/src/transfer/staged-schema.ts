import { Database } from '../database.ts';
import type { Schema } from '../engine.ts';
import { insertRows, quoted } from './rows.ts';
import type { Row, TableShape } from './store.ts';

/** Builds one schema in an empty place, from rows that this release or an earlier one wrote. */
export class StagedSchema {
  private constructor(
    private readonly schema: Schema,
    private readonly location: string,
    private readonly database: Database,
  ) {}

  /** `applied` names the migrations that gave the rows their shape. */
  static async open(schema: Schema, applied: string[], location: string): Promise<StagedSchema> {
    const migrations = schema.migrations.filter((Step) => applied.includes(new Step().name!));
    const asItWas = { ...schema, migrations, skipDiskFlush: undefined };
    return new StagedSchema(schema, location, await Database.open(asItWas, location));
  }

  /** Removes the rows that a migration put there. */
  async clear({ name }: TableShape): Promise<void> {
    await this.database.write((manager) => manager.query(`DELETE FROM ${quoted(name)}`));
  }

  add(table: TableShape, rows: Row[]): Promise<void> {
    return this.database.write((manager) => insertRows(manager, table, rows));
  }

  /** Runs the remaining migrations, and rebuilds what derives from the rows. */
  async finish(): Promise<void> {
    const current = await Database.open(this.schema, this.location);
    try {
      await this.schema.derived?.rebuild((work) => current.write(work));
      if (this.schema.afterRestore) await current.write(this.schema.afterRestore);
    } finally {
      await current.onApplicationShutdown();
    }
  }

  close(): Promise<void> {
    return this.database.onApplicationShutdown();
  }
}

/** False if a newer release has run a migration of its own. */
export function knowsAll({ migrations }: Schema, applied: string[]): boolean {
  return applied.every((name) => migrations.some((Step) => new Step().name === name));
}
