import type { Snapshot } from '@sluice/database';
import { schema } from '../storage/schema.ts';

/** The root key without which a copy of this snapshot is of no use. */
export async function rootKeyIdIn(snapshot: Snapshot): Promise<string> {
  let id = '';
  for await (const [row] of snapshot.rows(schema, { name: 'vault_keys', columns: ['rootKeyId'] }))
    id = row![0] as string;
  return id;
}
