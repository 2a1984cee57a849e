import { defineEvent, defineMessage } from '../core/message.ts';
import type { ConnectionRef } from '../sources/connectors.messages.ts';

/**
 * The address of the one connectors replica that holds this connection, chosen if none does. Throws
 * `source_unavailable` if the source's runner is absent.
 */
export const placeConnection = defineMessage<ConnectionRef, string>({
  name: 'place_connection',
  service: 'registry',
  from: ['gateway'],
});

/** Answers with the address at which this replica takes calls for its connections, until it begins to stop. */
export const findHost = defineMessage<null, string>({
  name: 'find_host',
  service: 'connectors',
  from: ['registry'],
  addressed: true,
});

export const runnerStarted = defineEvent<{ runner: string }>({
  name: 'runner_started',
  from: 'connectors',
  to: ['registry'],
});
