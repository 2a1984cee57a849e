import { Injectable } from '@nestjs/common';
import { type JsonObject, type RelayReply, SluiceError } from '@sluice/contracts';
import { Cancellation, Drain } from '@sluice/runtime';
import { Peers } from '../replicas/peers.ts';
import { MAX_SUBSCRIPTIONS, ResourceWatcher } from '../resources/resource-watcher.ts';
import { ChangeNotices } from './change-notices.ts';
import { SessionNotices } from './session-notices.ts';
import { SessionStates } from './session-states.ts';
import type { Visit } from './visit.ts';

const CHECK_PRESENCE_MS = 60_000;

/**
 * The older era's resource subscriptions. Every gateway knows them, and the one with the session's stream watches
 * them. So they outlive a gateway: the client opens its stream at another, which takes them up.
 */
@Injectable()
export class SessionSubscriptions {
  /** By session and URI. */
  private readonly watches = new Map<string, Cancellation>();

  constructor(
    private readonly states: SessionStates,
    private readonly watcher: ResourceWatcher,
    private readonly streams: ChangeNotices,
    private readonly notices: SessionNotices,
    private readonly peers: Peers,
    private readonly drain: Drain,
  ) {
    drain.add({ begin: () => this.watches.forEach((watch) => watch.abort()) });
  }

  async subscribe(visit: Visit, sessionId: string, uri: string): Promise<RelayReply> {
    const uris = this.states.urisOf(sessionId);
    if (uris.length >= MAX_SUBSCRIPTIONS && !uris.includes(uri))
      throw new SluiceError(
        'invalid_input',
        `A session holds at most ${MAX_SUBSCRIPTIONS} subscriptions. End one first.`,
      );
    // Noted first, so that it counts towards the limit and can be ended while the source is being asked.
    this.note(sessionId, uri);
    let reply: RelayReply | undefined;
    try {
      return (reply = await this.watchAndShare(visit, sessionId, uri));
    } finally {
      if ((!reply || 'error' in reply) && !uris.includes(uri)) this.drop(sessionId, uri);
    }
  }

  async unsubscribe(sessionId: string, uri: string): Promise<void> {
    this.drop(sessionId, uri);
    await this.peers.share({ kind: 'unsubscribed', sessionId, uri });
  }

  /** For a stream that has just opened here. A source that refuses now is asked again with the next stream. */
  takeUp(visit: Visit, sessionId: string): void {
    for (const uri of this.states.urisOf(sessionId))
      this.watchAndShare(visit, sessionId, uri).catch(() => {});
  }

  /** Another gateway watches it. True if this one does from now on. */
  async hear(sessionId: string, uri: string, senderHasStream: boolean): Promise<boolean> {
    this.note(sessionId, uri);
    const stream = this.streams.streamOf(sessionId);
    if (stream) return 'result' in (await this.watch(stream.visit, sessionId, uri).catch(() => ({})));
    if (senderHasStream) this.stopWatching(sessionId, uri);
    return false;
  }

  drop(sessionId: string, uri: string): void {
    const uris = this.states.urisOf(sessionId);
    if (uris.includes(uri)) this.states.change(sessionId, { uris: uris.filter((other) => other !== uri) });
    this.stopWatching(sessionId, uri);
  }

  dropAll(sessionId: string): void {
    for (const uri of this.states.urisOf(sessionId)) this.drop(sessionId, uri);
  }

  private note(sessionId: string, uri: string): void {
    this.states.change(sessionId, { uris: [...new Set([...this.states.urisOf(sessionId), uri])] });
  }

  private async watchAndShare(visit: Visit, sessionId: string, uri: string): Promise<RelayReply> {
    const reply = await this.watch(visit, sessionId, uri);
    if ('error' in reply || !this.states.urisOf(sessionId).includes(uri)) return reply;
    const hasStream = !!this.streams.streamOf(sessionId);
    const isTakenOver = await this.peers.share({ kind: 'subscribed', sessionId, uri, hasStream });
    const isUseless = isTakenOver || this.drain.hasBegun;
    if (isUseless && !this.streams.streamOf(sessionId)) this.stopWatching(sessionId, uri);
    return reply;
  }

  private async watch(visit: Visit, sessionId: string, uri: string): Promise<RelayReply> {
    const key = keyOf(sessionId, uri);
    if (this.watches.has(key)) return { result: {} };
    const end = new Cancellation();
    this.watches.set(key, end);
    // Many clients leave without ending their session. One without a stream has nowhere to get updates.
    const checking = setInterval(() => this.streams.streamOf(sessionId) ?? end.abort(), CHECK_PRESENCE_MS);
    end.addEventListener('abort', () => {
      clearInterval(checking);
      this.watches.delete(key);
    });
    const tell = (params: JsonObject): void =>
      this.notices.tell(sessionId, 'notifications/resources/updated', params);
    const reply = await this.watcher.watch(visit, uri, end, tell).catch((error: unknown) => {
      end.abort();
      throw error;
    });
    if ('error' in reply) end.abort();
    return reply;
  }

  private stopWatching(sessionId: string, uri: string): void {
    this.watches.get(keyOf(sessionId, uri))?.abort();
  }
}

function keyOf(sessionId: string, uri: string): string {
  return `${sessionId} ${uri}`;
}
