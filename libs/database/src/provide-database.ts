import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Provider } from '@nestjs/common';
import { SluiceError } from '@sluice/contracts';
import { Settings } from '@sluice/runtime';
import { Database } from './database.ts';
import type { Schema } from './engine.ts';
import { markIfLeftBehind } from './transfer/left-behind.ts';
import { storeAt } from './transfer/store-at.ts';

const provided = new Set<Schema>();

/** The schemas of all modules that are loaded. A backup goes by these, so no service can be forgotten. */
export function providedSchemas(): Schema[] {
  return [...provided];
}

/** Makes `Database` injectable in a module, opened and migrated. */
export function provideDatabase(schema: Schema): Provider {
  provided.add(schema);
  return {
    provide: Database,
    inject: [Settings],
    useFactory: async (settings: Settings): Promise<Database> => {
      if (settings.credentials?.databaseUrl) await assertMoved(schema, settings);
      const database = await Database.open(schema, settings.database);
      markIfLeftBehind(schema, settings);
      return database;
    },
  };
}

/** Provisioning for PostgreSQL switches a service over unasked, which would then start empty beside its old data. */
async function assertMoved(schema: Schema, { database, dataFolder }: Settings): Promise<void> {
  const file = join(dataFolder, `${schema.name}.sqlite`);
  if (!existsSync(file)) return;
  const store = await storeAt([schema], database);
  if ((await store.missing()).length === 0) return;
  throw new SluiceError(
    'invalid_setting',
    `${file} holds data that is not yet in ${store.label}. Back it up and restore it there, ` +
      'as "Scaling" in docs/deployment.md shows. Nothing was changed.',
  );
}
