import { defineMessage } from '../core/message.ts';
import type { Secrets } from './secret-references.ts';

/** What a secret is bound to. It opens only when every part matches. */
export interface SecretBinding {
  workspace: string;
  sourceId: string;
  /** The person whose sign-in it is, or null for the workspace's own. */
  ownerId: string | null;
  destination: string;
}

export const storeSecrets = defineMessage<SecretBinding & { secrets: Secrets }>({
  name: 'store_secrets',
  service: 'vault',
  from: ['registry', 'auth'],
});

/** Leaves out the secrets that were stored for another destination, and never opens a sign-in's. */
export const openSecrets = defineMessage<SecretBinding, Secrets>({
  name: 'open_secrets',
  service: 'vault',
  from: ['connectors', 'auth'],
});

/** Stores `secrets` only if the `expected` ones still have those values, and says whether it did. An absent one counts as empty. */
export const swapSecrets = defineMessage<SecretBinding & { expected: Secrets; secrets: Secrets }, boolean>({
  name: 'swap_secrets',
  service: 'vault',
  from: ['connectors'],
});

/** The names of the secrets that `openSecrets` would return. */
export const getSecretNames = defineMessage<SecretBinding, string[]>({
  name: 'get_secret_names',
  service: 'vault',
  from: ['registry'],
});

export const deleteSecrets = defineMessage<{ workspace: string; sourceId: string }>({
  name: 'delete_secrets',
  service: 'vault',
  from: ['registry', 'auth'],
});

/** For the secrets that were given again for another destination. */
export const deleteNamedSecrets = defineMessage<SecretBinding & { names: string[] }>({
  name: 'delete_named_secrets',
  service: 'vault',
  from: ['registry'],
});

/** The key of a workspace's audit hashes. It stays the same for the workspace's whole life. */
export const getAuditKey = defineMessage<{ workspace: string }, string>({
  name: 'get_audit_key',
  service: 'vault',
  from: ['registry'],
});

export const pingVault = defineMessage<null>({ name: 'ping', service: 'vault', from: ['connectors'] });

/** Whether one replica has this root key, and how an operator finds that replica. */
export const checkRootKey = defineMessage<{ keyId: string }, { hasKey: boolean; replica: string }>({
  name: 'check_root_key',
  service: 'vault',
  from: ['vault'],
  addressed: true,
});
