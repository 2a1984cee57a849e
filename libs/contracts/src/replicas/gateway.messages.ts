import { defineEvent, defineMessage } from '../core/message.ts';
import type { JsonObject } from '../json/exact-json.ts';
import type { LogLevel } from '../mcp/log-levels.ts';
import type { SourceHandle } from '../sources/registry.messages.ts';

/** One agent's use of one gateway: its calls since the last report, and what it has open now. */
export interface UsageReport {
  id: string;
  calls: number;
  running: number;
  streams: number;
}

/** Each gateway sends a complete one every second, by which the others also know of it. */
export const gatewayReport = defineEvent<{
  instance: string;
  usage: UsageReport[];
  /** An agent that a complete report leaves out has nothing open there. */
  kind: 'complete' | 'partial' | 'last';
}>({ name: 'gateway_report', from: 'gateway', to: ['gateway'] });

/** What a client of the older era has asked for in its session. */
export interface SessionState {
  logLevel?: LogLevel;
  /** The resources that it has subscribed to. */
  uris?: string[];
}

/** What happened at one gateway and may concern a request or a stream at another. */
export type SessionNews =
  | { kind: 'cancelled'; sessionId: string; requestId: string | number }
  | { kind: 'answered'; sessionId: string; response: JsonObject }
  | { kind: 'level_set'; sessionId: string; logLevel: LogLevel }
  | { kind: 'subscribed'; sessionId: string; uri: string; hasStream: boolean }
  | { kind: 'unsubscribed'; sessionId: string; uri: string }
  | { kind: 'ended'; sessionId: string }
  | { kind: 'notice'; sessionId: string; notification: JsonObject }
  | { kind: 'resources_changed'; source: SourceHandle; credentialId: string }
  | { kind: 'catch_up'; states: [sessionId: string, state: SessionState][]; ended: string[] };

/** Answers true if it had the request or question, or has taken over the subscription. */
export const shareSessionNews = defineMessage<SessionNews, boolean>({
  name: 'share_session_news',
  service: 'gateway',
  from: ['gateway'],
  addressed: true,
});

/** The source whose result last gave a caller a link, and when. */
export interface LinkOrigin {
  slug: string;
  at: number;
}

export const findLinkOrigin = defineMessage<{ credentialId: string; uri: string }, LinkOrigin | null>({
  name: 'find_link_origin',
  service: 'gateway',
  from: ['gateway'],
  addressed: true,
});
