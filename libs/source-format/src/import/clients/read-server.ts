import { homedir } from 'node:os';
import { MAX_TIMEOUT_MS, parseInput, SourceConfig } from '@sluice/contracts';
import { fold } from '../../json/spelling.ts';
import type { Reading } from '../findings.ts';
import { localServer } from './local-server.ts';
import { addressIn, remoteServer } from './remote-server.ts';
import { parseEntry, type ServerEntry, unusable } from './server-entry.ts';
import type { ListedServer } from './server-lists.ts';
import { foldKeys } from './tables.ts';
import { rulesOf } from './tool-filters.ts';
import { Variables } from './variables.ts';

const MIN_TIMEOUT_MS = 100;
const LOCAL = /^(stdio|local)$/;
const REMOTE = /^(https?|streamable(http)?|httpstream(ing)?|sse|remote|url)$/;
const CLINE_KEYS = ['autoapprove', 'alwaysallow', 'transporttype'];

/** Throws `invalid_input` with the reason if the server cannot be a source. */
export function readServer(server: ListedServer): Reading {
  const { entry, notes } = parseEntry(server.entry);
  const variables = new Variables(server);
  const transport = transportOf(entry, server);
  const mcp =
    transport === 'stdio'
      ? localServer(entry, server.folder ?? homedir(), variables)
      : remoteServer(entry, transport === 'sse', variables);
  const config = parseInput(SourceConfig, {
    type: 'mcp',
    name: server.name.trim().slice(0, 200) || undefined,
    tagline: entry.description?.slice(0, 2000),
    mcp,
    ...timeoutsOf(entry, server, notes),
  });
  for (const name of variables.emptied) notes.push(`The optional variable ${name} is taken as not set.`);
  const enabled = entry.enabled !== false && entry.disabled !== true && !server.switchedOff;
  return { config, enabled, rules: rulesOf(entry, server.excludedTools), notes };
}

function transportOf(entry: ServerEntry, { isGemini }: ListedServer): 'stdio' | 'http' | 'sse' {
  const declared = fold(entry.type ?? entry.transport ?? entry.transporttype ?? '');
  if (declared && !LOCAL.test(declared) && !REMOTE.test(declared)) {
    throw unusable(`Its transport is "${declared.slice(0, 40)}". Sluice speaks stdio, HTTP and SSE.`);
  }
  const address = addressIn(entry);
  if (entry.command?.length && (!address || LOCAL.test(declared))) return 'stdio';
  if (!address) {
    throw unusable(
      "It has no command or address. A server that the client's own extension runs has neither.",
    );
  }
  if (declared) return declared === 'sse' ? 'sse' : 'http';
  return !entry.httpurl && (isGemini || /\/sse\/?(\?|$)/.test(address)) ? 'sse' : 'http';
}

function timeoutsOf(entry: ServerEntry, server: ListedServer, notes: string[]): object {
  const { timeout = 0, tooltimeoutsec = 0, startuptimeoutsec = 0, startuptimeoutms = 0 } = entry;
  // Gemini counts `timeout` in milliseconds. Zed counts seconds, and so does Cline, up to an hour.
  const isCline = CLINE_KEYS.some((key) => key in foldKeys(server.entry));
  const timeoutMs = timeout < 1000 || (isCline && timeout <= 3600) ? timeout * 1000 : timeout;
  const bounded = (noun: string, ms: number): number | undefined => {
    if (ms > MAX_TIMEOUT_MS)
      notes.push(`Its ${noun} timeout is cut to the longest, ${MAX_TIMEOUT_MS / 1000} s.`);
    return ms > 0 ? Math.min(Math.max(Math.round(ms), MIN_TIMEOUT_MS), MAX_TIMEOUT_MS) : undefined;
  };
  return {
    toolTimeoutMs: bounded('tool', tooltimeoutsec * 1000 || timeoutMs),
    startupTimeoutMs: bounded('start-up', startuptimeoutsec * 1000 || startuptimeoutms),
  };
}
