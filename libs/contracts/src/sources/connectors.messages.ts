import { defineEvent, defineMessage } from '../core/message.ts';
import type { JsonObject } from '../json/exact-json.ts';
import type { LogLevel } from '../mcp/log-levels.ts';
import type { SourceHandle } from './registry.messages.ts';
import type { Observation } from './source-state.ts';

/** Whose connection to use. Each person has their own unless the source is shared. */
export interface ConnectionRef {
  source: SourceHandle;
  personId: string;
  /** The account to use, where the source takes one. */
  signInId?: string;
}

export interface RelayRequest extends ConnectionRef {
  /** An MCP method. `resources/subscribe` stays open, with updates, until it is cancelled or its time is up. */
  method: string;
  /** As the source expects them, under its own names. For an API, `arguments` is an `ApiRequest`. */
  params: JsonObject;
  /** True for a `read`: only then may a request that may have reached the source be sent again. */
  repeatable: boolean;
  /** The caller's credential. A source's questions and log lines go to no other. */
  callerId: string;
  /** What the caller's client can be asked. Only with this can the result be `input_required`. */
  capabilities?: JsonObject;
  wantsProgress?: boolean;
  logLevel?: LogLevel;
  /**
   * For a folder: the caller may see only these paths and what lies under them, by whole segments. They are
   * relative to the root, with no slash at either end. Absent: the whole source.
   */
  pathPrefixes?: string[];
  /** For an API: some of its paths are closed to the caller, so a redirect within it needs a decision of its own. */
  isConfined?: boolean;
}

export interface JsonRpcError {
  code: number;
  message: string;
  data?: unknown;
}

/** The source's own answer, unchanged. */
export type RelayReply = { result: JsonObject } | { error: JsonRpcError };

/** A source's notification about a request: progress without its token, a log line or a resource's update. */
export interface Notice {
  method: string;
  params: JsonObject;
}

/** The first notice of a subscription, once the source has taken it. */
export const SUBSCRIBED = 'sluice/subscribed';

/** The resources that a source lists have changed. */
export const resourcesChanged = defineEvent<SourceHandle>({
  name: 'resources_changed',
  from: 'connectors',
  to: ['gateway'],
});

/**
 * Throws `source_unavailable` or `needs_auth` if the source saw nothing; `outcome_unknown` if it may have
 * acted on a request that is not repeatable; else `timeout`, `cancelled` or `result_too_large`.
 * Agents read these messages, so they name no address, command or variable.
 */
export const relay = defineMessage<RelayRequest, RelayReply, Notice>({
  name: 'relay',
  service: 'connectors',
  from: ['gateway'],
  addressed: true,
});

/** Connects and reads the lists, within the source's start-up timeout. A failure is an observation too. */
export const probeSource = defineMessage<ConnectionRef, Observation>({
  name: 'probe_source',
  service: 'connectors',
  from: ['registry'],
  addressed: true,
});

export const pingConnectors = defineMessage<null>({ name: 'ping', service: 'connectors', from: ['gateway'] });
