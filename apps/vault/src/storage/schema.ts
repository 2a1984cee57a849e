import type { Schema } from '@sluice/database';
import { WorkspaceKeyRow } from '../keys/workspace-key.row.ts';
import { ReplicaRow } from '../rotation/replica.row.ts';
import { SecretRow } from '../secrets/secret.row.ts';
import { createVault } from './create-vault.migration.ts';

export const schema: Schema = {
  name: 'vault',
  entities: [WorkspaceKeyRow, SecretRow, ReplicaRow],
  migrations: [createVault],
};
