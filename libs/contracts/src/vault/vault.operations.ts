import * as z from 'zod';
import { defineOperation } from '../core/operation.ts';

export const VaultRotation = z.object({
  workspaces: z.int().describe('How many got a new key.'),
  secrets: z.int().describe('How many were sealed anew.'),
  rootKey: z.object({
    id: z.string().describe('Names the root key that now seals the vault. It is no secret.'),
    isNew: z.boolean().describe('False if the operator supplies the root key, and has not added a new one.'),
    origin: z.string().describe('The file or variable that holds it.'),
  }),
});
export type VaultRotation = z.output<typeof VaultRotation>;

export const rotateVault = defineOperation({
  name: 'rotate_vault',
  summary:
    "Replace the root key and every workspace's key, and seal all secrets anew. Only admins of the default workspace may.",
  service: 'vault',
  http: 'POST /vault/rotations',
  access: 'admin',
  input: z.strictObject({}),
  output: VaultRotation,
  errors: ['root_key_not_shared', 'wrong_root_key', 'invalid_setting'],
  timeoutMs: 600_000,
  aboutOutput: ({ rootKey }) => ({ target: `root key ${rootKey.id}` }),
});
