import { EntitySchema } from 'typeorm';
import type { Database } from './database.ts';
import type { Work } from './engine.ts';

export interface RevisionRow {
  id: number;
  value: number;
}

export function revisionEntity(tableName: string): EntitySchema<RevisionRow> {
  return new EntitySchema<RevisionRow>({
    name: tableName,
    tableName,
    columns: { id: { type: 'integer', primary: true }, value: { type: 'integer' } },
  });
}

/** A counter that rises with each change that gateways must notice, in the same transaction as the change. */
export class Revision {
  constructor(
    private readonly database: Database,
    private readonly entity: EntitySchema<RevisionRow>,
    private readonly announce: (revision: number) => void,
  ) {}

  async current(): Promise<number> {
    const row = await this.database.read((manager) => manager.findOneByOrFail(this.entity, { id: 1 }));
    return row.value;
  }

  async change<Result>(work: Work<Result>): Promise<Result> {
    const [result, revision] = await this.database.write(async (manager) => {
      await manager.increment(this.entity, { id: 1 }, 'value', 1);
      const { value } = await manager.findOneByOrFail(this.entity, { id: 1 });
      return [await work(manager), value] as const;
    });
    this.announce(revision);
    return result;
  }
}
