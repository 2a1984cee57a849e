import type { JsonObject, LogLevel, Notice } from '@sluice/contracts';
import type { CancelSignal, Origin } from '@sluice/runtime';

export interface Call {
  name: string;
  /** Set at `/mcp/<slug>`, where `name` is the source's own. */
  slug?: string;
  arguments?: JsonObject;
  meta?: JsonObject;
  signal?: CancelSignal;
  origin?: Origin;
  onNotice?: (notice: Notice) => void;
  wantsProgress?: boolean;
  logLevel?: LogLevel;
  /** What the caller's client can be asked. */
  capabilities?: JsonObject;
  /** With `requestState`, this goes on with a call that asked for input. */
  inputResponses?: JsonObject;
  requestState?: string;
  /** For a request about a prompt or resource, other than to get the prompt. */
  relayAs?: { method: string; params(ownName: string): JsonObject };
  /** The request's header, by which the caller is checked again after a wait. */
  authorization?: string;
  /** It came by a library operation's own REST route, which is there for everyone, whatever tools they have. */
  isRoute?: true;
  /** Set for a stored call, which runs under this approval or not at all. */
  approvalId?: string;
  /** A person is looking at this call's approval, so it is worth waiting a moment for their decision. */
  beingDecided?: boolean;
}
