import * as z from 'zod';
import type { JsonObject } from '../json/exact-json.ts';
import type { ToolRoute } from '../routes/tool-route.ts';

export const ConnectionStatus = z.enum(['untested', 'connected', 'needs_auth', 'failed', 'local_disabled']);
export type ConnectionStatus = z.output<typeof ConnectionStatus>;

/** Why a source does not work. No field holds a secret. */
export const Diagnosis = z.object({
  cause: z.enum([
    'dns',
    'network',
    'tls',
    'http',
    'auth',
    'spawn',
    'exit',
    'timeout',
    'protocol',
    'limit',
    'folder',
    'runner',
    'local_disabled',
  ]),
  summary: z.string().describe('Fit for agents: it names no address, command or variable.'),
  detail: z.string().describe('For people: the cause in full.'),
  nextStep: z.string(),
  challenge: z
    .string()
    .optional()
    .describe('Set when it wants an account: its WWW-Authenticate header, if any.'),
  refusedToken: z.boolean().optional().describe('It answered 401, which a fresh token may mend.'),
});
export type Diagnosis = z.output<typeof Diagnosis>;

/** A tool exactly as its source defines it. */
export interface ToolDefinition extends JsonObject {
  name: string;
  description?: string;
  inputSchema: JsonObject;
  annotations?: JsonObject;
  /** Only on an API's typed tool. It is not shown to agents. */
  route?: ToolRoute;
}

export interface PromptDefinition extends JsonObject {
  name: string;
}

export type Feature = 'resources' | 'subscriptions' | 'completions';

/** What a source offers. Names are unique within each list. */
export interface Listing {
  tools: ToolDefinition[];
  prompts: PromptDefinition[];
  /** The malformed entries that were left out, each with the reason. */
  skipped: { name: string; reason: string }[];
  instructions?: string;
  /** What else it serves. Resources differ from person to person, so they are asked for each time. */
  features?: Feature[];
  server?: { name: string; version: string; protocolVersion: string };
}

/** What connectors last saw of a source. */
export interface Observation {
  status: Exclude<ConnectionStatus, 'untested'>;
  /** Set unless the status is `connected`. */
  diagnosis?: Diagnosis;
  /** The end of a local process's stderr, secrets masked. */
  stderrTail?: string;
  /** Set when the lists were read. Otherwise the stored ones stand. */
  listing?: Listing;
}
