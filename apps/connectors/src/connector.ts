import type { BusContext } from '@sluice/bus';
import type {
  Limits,
  Listing,
  InputRequest,
  Notice,
  Observation,
  RelayReply,
  RelayRequest,
  Secrets,
} from '@sluice/contracts';
import type { ProcessGroups } from '@sluice/processes';
import type { OsUser } from '@sluice/runtime';
import type { SourceFailure } from './failures/source-failure.ts';

export interface CallContext extends BusContext<Notice> {
  /** Set when the caller can be asked for input. */
  readonly ask?: (request: InputRequest) => Promise<RelayReply>;
}

/** What the service lends to every connector. */
export interface Facilities {
  limits: Limits;
  processes: ProcessGroups;
  localDisabled: boolean;
  localUser?: OsUser;
  runner: string;
  /** This replica's address, where there can be others. */
  instance?: string;
  /** Where Sluice keeps its own state and root key. No source serves them. */
  ownPaths: string[];
}

/** How to reach one version of one source. Each kind of source implements it. */
export interface Connector {
  /** Whether a connection is a local process. */
  readonly isLocal: boolean;
  /** Rejects with a `SourceFailure`, at the latest once `signal` aborts, and then leaves nothing open. */
  connect(secrets: Secrets, events: ConnectionEvents, signal: AbortSignal): Promise<Connection>;
}

export interface ConnectionEvents {
  /** The connection ended without `close`. With no failure, the source ended it in good order. */
  onLost(connection: Connection, failure?: SourceFailure): void;
  /** The lists have changed, or a notice of that may have been missed. */
  onListsInDoubt(): void;
  onResourcesChanged(): void;
}

export interface Connection {
  /** Rejects with a `SourceFailure`, or with a `SluiceError` when only this call is at fault. */
  call(request: RelayRequest, context: CallContext): Promise<RelayReply>;
  /** Nothing means that the stored lists stand. Rejects with a `SourceFailure`, at the latest once `signal` aborts. */
  list(signal: AbortSignal): Promise<Listing | undefined>;
  /** Sends a sign-in's new access token from now on, where a new connection would lose the session. */
  useToken?(token: string): void;
  stderrTail(): string | undefined;
  /** Where `list` does not prove that the source works. Only a probe asks. Rejects as `list` does. */
  test?(signal: AbortSignal): Promise<Observation>;
  /** Never rejects. */
  close(): Promise<void>;
}
