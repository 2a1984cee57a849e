import { providedSchemas, type Schema, type Snapshot, type Store, storeAt } from '@sluice/database';
import { Settings } from '@sluice/runtime';
import { rootKeyIdIn, RootKeys } from '@sluice/vault';
import { loadAllApps } from './services.ts';

/** The state that the variables name, for the commands that work on it directly. */
export interface Install {
  settings: Settings;
  schemas: Schema[];
  store: Store;
  rootKeys: RootKeys;
  rootKeyIdIn(snapshot: Snapshot): Promise<string>;
}

export async function loadInstall(): Promise<Install> {
  const settings = new Settings({ host: '', port: 0 }, process.env);
  await loadAllApps();
  const schemas = providedSchemas();
  const store = await storeAt(schemas, settings.database);
  return { settings, schemas, store, rootKeys: new RootKeys(settings), rootKeyIdIn };
}
