import { defineEvent, defineMessage } from '../core/message.ts';
import type { Identity } from './caller.ts';

/** Throws `unauthenticated`. The token itself never leaves the gateway. */
export const authenticate = defineMessage<{ tokenHash: string }, Identity>({
  name: 'authenticate',
  service: 'auth',
  from: ['gateway'],
});

/** These agents' keys and connections have just been used. */
export const noteUses = defineMessage<{ credentialIds: string[]; agentIds: string[] }>({
  name: 'note_uses',
  service: 'auth',
  from: ['gateway'],
});

export const addAdmin = defineMessage<{ workspace: string; personId: string }>({
  name: 'add_admin',
  service: 'auth',
  from: ['registry'],
});

export const getAuthRevision = defineMessage<null, number>({
  name: 'get_revision',
  service: 'auth',
  from: ['gateway'],
});

export const authChanged = defineEvent<{ revision: number }>({
  name: 'changed',
  from: 'auth',
  to: ['gateway'],
});
