import type { Provider } from '@nestjs/common';
import { Settings } from '@sluice/runtime';
import { Database } from './database.ts';
import type { Schema } from './engine.ts';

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
    useFactory: (settings: Settings): Promise<Database> => Database.open(schema, settings.database),
  };
}
