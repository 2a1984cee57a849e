import { defineEvent, defineMessage } from '../core/message.ts';
import type { SourceHandle } from '../sources/registry.messages.ts';
import type { SourceConfig } from '../sources/source-config.ts';
import type { SecretBinding } from '../sources/vault.messages.ts';

export interface SignInRef {
  workspace: string;
  sourceId: string;
  signInId: string;
}

/** What `Caller.signIns` would be under another profile. */
export const getSignIns = defineMessage<
  { workspace: string; personId: string; profile: string },
  Record<string, string> | null
>({ name: 'get_sign_ins', service: 'auth', from: ['gateway'] });

export interface AccessToken {
  token: string;
  /** When to ask for the next one, in milliseconds since 1970. Null if it does not expire. */
  renewAt: number | null;
}

/** Refreshes first if the token is due, or is the one that the source has `refused`. Throws `needs_auth`. */
export const getAccessToken = defineMessage<
  SignInRef & { destination: string; refused?: string },
  AccessToken
>({ name: 'get_access_token', service: 'auth', from: ['connectors'] });

/** Its connections must end. */
export const signInEnded = defineEvent<SignInRef>({
  name: 'sign_in_ended',
  from: 'auth',
  to: ['connectors'],
});

export interface SignInTarget {
  handle: SourceHandle;
  config: SourceConfig;
  /** The `WWW-Authenticate` header with which the source last refused the caller. */
  challenge: string | null;
}

/** Throws `source_not_found`, `source_disabled` or `source_untrusted`. */
export const getSignInTarget = defineMessage<
  { workspace: string; slug: string; signIns: Record<string, string> | undefined },
  SignInTarget
>({ name: 'get_sign_in_target', service: 'registry', from: ['auth'] });

/** Tests the source with a new sign-in, and keeps a status and a tool list for it from then on. */
export const adoptSignIn = defineMessage<SignInRef & { personId: string }>({
  name: 'adopt_sign_in',
  service: 'registry',
  from: ['auth'],
});

export const forgetSignIn = defineMessage<SignInRef>({
  name: 'forget_sign_in',
  service: 'registry',
  from: ['auth'],
});

/** A secret with an owner: a sign-in's tokens, or a client's secret. Only auth can reach these. */
export type OwnedBinding = SecretBinding & { ownerId: string };

export const storeOwnedSecret = defineMessage<OwnedBinding & { value: string }>({
  name: 'store_owned_secret',
  service: 'vault',
  from: ['auth'],
});

export const openOwnedSecret = defineMessage<OwnedBinding, string | null>({
  name: 'open_owned_secret',
  service: 'vault',
  from: ['auth'],
});

/** With no `ownerId`, those of every owner. */
export const deleteOwnedSecrets = defineMessage<{ workspace: string; sourceId: string; ownerId?: string }>({
  name: 'delete_owned_secrets',
  service: 'vault',
  from: ['auth'],
});
