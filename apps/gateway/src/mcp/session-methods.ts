import { Injectable } from '@nestjs/common';
import { LOG_LEVELS, type JsonObject, type LogLevel, type RelayReply, severityOf } from '@sluice/contracts';
import { Peers } from '../replicas/peers.ts';
import { invalidParams } from './call-of.ts';
import type { Exchange } from './exchange.ts';
import { SessionStates } from './session-states.ts';
import { SessionSubscriptions } from './session-subscriptions.ts';

/** The older era's methods that change a session. The newer era says the same in each request. */
@Injectable()
export class SessionMethods {
  constructor(
    private readonly states: SessionStates,
    private readonly subscriptions: SessionSubscriptions,
    private readonly peers: Peers,
  ) {}

  async setLevel(exchange: Exchange): Promise<JsonObject> {
    const logLevel = exchange.request.params?.level as LogLevel;
    if (severityOf(logLevel) < 0) throw invalidParams(`a "level", one of ${LOG_LEVELS.join(', ')}`);
    const sessionId = sessionOf(exchange);
    this.states.change(sessionId, { logLevel });
    await this.peers.share({ kind: 'level_set', sessionId, logLevel });
    return {};
  }

  subscribe(exchange: Exchange): Promise<RelayReply> {
    return this.subscriptions.subscribe(exchange.visit, sessionOf(exchange), uriOf(exchange));
  }

  async unsubscribe(exchange: Exchange): Promise<JsonObject> {
    await this.subscriptions.unsubscribe(sessionOf(exchange), uriOf(exchange));
    return {};
  }
}

function sessionOf({ visit: { sessionId } }: Exchange): string {
  if (sessionId === undefined)
    throw invalidParams('a session: send the Mcp-Session-Id header from initialize');
  return sessionId;
}

function uriOf({ request: { params } }: Exchange): string {
  if (typeof params?.uri !== 'string') throw invalidParams('a string as "uri"');
  return params.uri;
}
