import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  LOG_LEVEL_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import { isJsonObject, type JsonObject, type LogLevel, type Notice, severityOf } from '@sluice/contracts';
import type { Call } from '../calls/call.ts';
import { originOf } from '../monitoring/request-origin.ts';
import { APPROVAL_KEY, openedLink } from './approval-elicitations.ts';
import { askableCapabilitiesAt } from './client-abilities.ts';
import type { Exchange } from './exchange.ts';

/** These describe the client's connection to Sluice, not Sluice's to the source. */
const OWN_META_KEYS = new Set([
  'progressToken',
  PROTOCOL_VERSION_META_KEY,
  CLIENT_INFO_META_KEY,
  CLIENT_CAPABILITIES_META_KEY,
  LOG_LEVEL_META_KEY,
]);

export function invalidParams(needed: string): ProtocolError {
  return new ProtocolError(ProtocolErrorCode.InvalidParams, `params needs ${needed}.`);
}

/** The call that a request makes of the tool, prompt or resource `name`. */
export function callOf(exchange: Exchange, name: unknown, sessionLevel: LogLevel | undefined): Call {
  const { slug, authorization, era, headers } = exchange.visit;
  const { params = {} } = exchange.request;
  const { _meta: given, inputResponses, requestState } = params;
  const args = params.arguments ?? undefined;
  if (typeof name !== 'string') throw invalidParams('a string as "name" or "uri"');
  if (args !== undefined && !isJsonObject(args)) throw invalidParams('an object as "arguments"');
  if (requestState !== undefined && typeof requestState !== 'string')
    throw invalidParams('a string as "requestState"');

  let meta: JsonObject | undefined;
  for (const key in given) if (!OWN_META_KEYS.has(key)) (meta ??= {})[key] = given[key];
  const level = era === 'modern' ? given?.[LOG_LEVEL_META_KEY] : sessionLevel;
  const logLevel = level !== undefined && severityOf(level) >= 0 ? (level as LogLevel) : undefined;
  return {
    name,
    slug,
    arguments: args,
    meta,
    signal: exchange.cancellation,
    origin: originOf(headers, given?.traceparent),
    onNotice: (notice) => passOn(exchange, logLevel, notice),
    wantsProgress: given?.progressToken !== undefined || undefined,
    logLevel,
    capabilities: exchange.outlet.mayStream ? askableCapabilitiesAt(exchange) : undefined,
    inputResponses:
      isJsonObject(inputResponses) && !(APPROVAL_KEY in inputResponses) ? inputResponses : undefined,
    requestState,
    authorization,
    beingDecided: openedLink(exchange),
  };
}

function passOn(
  { visit, request, outlet }: Exchange,
  logLevel: LogLevel | undefined,
  { method, params }: Notice,
): void {
  if (method === 'notifications/progress') {
    const progressToken = request.params?._meta?.progressToken;
    if (progressToken !== undefined)
      outlet.notify({ jsonrpc: '2.0', method, params: { ...params, progressToken } });
  } else if (logLevel ? severityOf(params.level) >= severityOf(logLevel) : visit.era === 'legacy') {
    // With no level set, the older era leaves it to the source, and the newer one wants no log lines.
    outlet.notify({ jsonrpc: '2.0', method, params });
  }
}
