import type { JsonObject } from '@sluice/contracts';

/** The parts of a JSON-RPC message that the bridge looks at. */
export interface Message {
  id?: string | number | null;
  method?: string;
  params?: {
    name?: unknown;
    uri?: unknown;
    requestId?: unknown;
    notifications?: JsonObject;
    _meta?: JsonObject;
  };
  result?: unknown;
  error?: unknown;
}
