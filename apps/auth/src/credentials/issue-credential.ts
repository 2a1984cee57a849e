import { type Grant, KEY_END_LENGTH } from '@sluice/contracts';
import { newId, newSecret, sha256 } from '@sluice/runtime';
import type { EntityManager } from 'typeorm';
import { type ConnectedClient, CredentialRow } from './credential.row.ts';

interface Terms {
  personId: string;
  agentId?: string;
  scope?: Grant[];
  profile?: string;
  client?: ConnectedClient;
  expiresInSeconds?: number;
}

/** Stores the token's hash, never the token. */
export async function issueCredential(
  manager: EntityManager,
  kind: CredentialRow['kind'],
  { personId, agentId, scope, profile, client, expiresInSeconds }: Terms,
): Promise<{ token: string; row: CredentialRow }> {
  const token = `sluice_${kind}_${newSecret()}`;
  const now = Date.now();
  const row: CredentialRow = {
    id: newId(kind),
    kind,
    tokenHash: sha256(token),
    endsIn: kind === 'key' ? token.slice(-KEY_END_LENGTH) : null,
    personId,
    agentId: agentId ?? null,
    scope: scope ?? null,
    profile: profile ?? null,
    client: client ?? null,
    createdAt: new Date(now).toISOString(),
    expiresAt: expiresInSeconds ? new Date(now + expiresInSeconds * 1000).toISOString() : null,
    revokedAt: null,
    lastUsedAt: null,
  };
  await manager.insert(CredentialRow, row);
  return { token, row };
}
