import type { Provider } from '@nestjs/common';
import { Settings } from '@sluice/runtime';
import { Database } from './database.ts';
import type { Schema } from './engine.ts';

/** Makes `Database` injectable in a module, opened and migrated. */
export function provideDatabase(schema: Schema): Provider {
  return {
    provide: Database,
    inject: [Settings],
    useFactory: (settings: Settings): Promise<Database> => Database.open(schema, settings.database),
  };
}
