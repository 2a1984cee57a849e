import { isPostgresUrl } from '@sluice/runtime';
import type { Schema } from '../engine.ts';
import type { Store } from './store.ts';

/** `location` is as for `Database.open`. Nothing is opened or made yet. */
export async function storeAt(schemas: Schema[], location: string): Promise<Store> {
  return isPostgresUrl(location)
    ? new (await import('./postgres-store.ts')).PostgresStore(schemas, location)
    : new (await import('./sqlite-store.ts')).SqliteStore(schemas, location);
}
