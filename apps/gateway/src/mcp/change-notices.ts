import { type JSONRPCRequest, SUBSCRIPTION_ID_META_KEY } from '@modelcontextprotocol/server';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import {
  type Caller,
  isJsonObject,
  type JsonObject,
  SluiceError,
  type SourceHandle,
} from '@sluice/contracts';
import { Cancellation, Drain, sha256 } from '@sluice/runtime';
import { Identities } from '../callers/identities.ts';
import { RateLimiter } from '../calls/rate-limiter.ts';
import { Catalogs } from '../catalog/catalogs.ts';
import { Freshness } from '../freshness/freshness.ts';
import { MAX_SUBSCRIPTIONS, ResourceWatcher } from '../resources/resource-watcher.ts';
import { stopping } from '../stopping/stopping.ts';
import { OpenStreams } from './open-streams.ts';
import type { Outlet } from './outlet.ts';
import type { Visit } from './visit.ts';

const KINDS = ['tools', 'prompts', 'resources'] as const;
const SETTLE_MS = 50;
const KEEP_ALIVE_MS = 25_000;

interface Listener {
  visit: Visit;
  outlet: Outlet;
  kinds: (typeof KINDS)[number][];
  /** Aborts when the stream ends. */
  ended: Cancellation;
  /** In the newer era, the `subscriptions/listen` request's id. */
  tag: { _meta: JsonObject } | undefined;
  /** A digest of what the caller could see when last told. */
  seen: string;
  /** Nothing may come before the acknowledgement. */
  isReady: boolean;
}

/** Tells clients on an open stream when what they may see has changed, and only then. */
@Injectable()
export class ChangeNotices implements OnModuleDestroy {
  private readonly listeners: OpenStreams<Listener>;
  private readonly keepingAlive = setInterval(() => this.reviewAll(true), KEEP_ALIVE_MS);
  private settling: NodeJS.Timeout | undefined;

  constructor(
    private readonly identities: Identities,
    private readonly catalogs: Catalogs,
    private readonly watcher: ResourceWatcher,
    private readonly drain: Drain,
    freshness: Freshness,
    limiter: RateLimiter,
  ) {
    this.listeners = new OpenStreams(limiter);
    // A stream has no end to wait for. Its client opens the next at another gateway.
    drain.add({ begin: () => [...this.listeners.all].forEach((listener) => this.end(listener)) });
    const reviewSoon = (): void =>
      void (this.settling ??= setTimeout(() => this.reviewAll(false), SETTLE_MS));
    freshness.on('auth', reviewSoon).on('registry', reviewSoon);
  }

  onModuleDestroy(): void {
    clearInterval(this.keepingAlive);
  }

  /** Serves the older era's GET stream, or the newer era's `subscriptions/listen` request. */
  async listen(visit: Visit, outlet: Outlet, request?: JSONRPCRequest): Promise<void> {
    const filter = request?.params?.notifications;
    const kinds = KINDS.filter(
      (kind) => !request || (isJsonObject(filter) && filter[`${kind}ListChanged`] === true),
    );
    const tag = request && { _meta: { [SUBSCRIPTION_ID_META_KEY]: request.id } };
    const listener = {
      visit,
      outlet,
      kinds,
      tag,
      ended: new Cancellation(),
      seen: await this.digestFor(visit.caller, visit.slug),
      isReady: false,
    };
    if (this.drain.hasBegun) throw stopping();
    this.listeners.add(listener);
    outlet.onAbandoned(() => this.forget(listener));
    const resourceSubscriptions = isJsonObject(filter)
      ? await this.subscribe(listener, filter.resourceSubscriptions)
      : undefined;
    if (listener.ended.aborted) return;
    listener.isReady = true;
    if (!tag) return outlet.keepAlive();
    const notifications = {
      ...Object.fromEntries(kinds.map((kind) => [`${kind}ListChanged`, true])),
      resourceSubscriptions,
    };
    outlet.notify({
      jsonrpc: '2.0',
      method: 'notifications/subscriptions/acknowledged',
      params: { ...tag, notifications },
    });
  }

  /** The session's newest stream at this gateway. */
  streamOf(sessionId: string): Pick<Listener, 'visit' | 'outlet'> | undefined {
    return this.listeners.ofSession(sessionId).at(-1);
  }

  /** Tells all who may know of the source or, with `credentialId`, only that caller. */
  async resourcesChangedAt({ workspace, id }: SourceHandle, credentialId?: string): Promise<void> {
    const catalog = await this.catalogs.of(workspace);
    for (const { visit, outlet, kinds, tag, isReady } of this.listeners.all) {
      if (!isReady || visit.caller.workspace !== workspace || !kinds.includes('resources')) continue;
      if (credentialId !== undefined && visit.caller.credentialId !== credentialId) continue;
      if (!catalog.grantedTo(visit.caller, visit.slug).some(({ entry }) => entry.handle.id === id)) continue;
      outlet.notify({ jsonrpc: '2.0', method: 'notifications/resources/list_changed', params: tag });
    }
  }

  endSession(sessionId: string): void {
    for (const listener of this.listeners.ofSession(sessionId)) this.end(listener);
  }

  /** Gives the URIs whose sources took the subscription. */
  private async subscribe(listener: Listener, wanted: unknown): Promise<string[] | undefined> {
    if (!Array.isArray(wanted)) return undefined;
    const { visit, outlet, tag, ended } = listener;
    const tell = (params: JsonObject): void => {
      if (listener.isReady && !ended.aborted)
        outlet.notify({
          jsonrpc: '2.0',
          method: 'notifications/resources/updated',
          params: { ...params, ...tag },
        });
    };
    const uris = [...new Set(wanted.filter((uri) => typeof uri === 'string'))].slice(0, MAX_SUBSCRIPTIONS);
    const taken = uris.map(async (uri) => {
      const end = new Cancellation();
      ended.addEventListener('abort', () => end.abort());
      const reply = ended.aborted
        ? undefined
        : await this.watcher.watch(visit, uri, end, tell).catch(() => undefined);
      return reply && 'result' in reply ? [uri] : [];
    });
    return (await Promise.all(taken)).flat();
  }

  private forget(listener: Listener): boolean {
    listener.ended.abort();
    return this.listeners.delete(listener);
  }

  private reviewAll(keepAlive: boolean): void {
    if (!keepAlive) this.settling = undefined;
    // Streams with the same credential and endpoint see the same, so that is worked out once for them all.
    const digests = new Map<string, Promise<string>>();
    for (const listener of this.listeners.all) {
      if (!listener.isReady) continue;
      const { authorization, slug } = listener.visit;
      const key = `${slug ?? ''} ${authorization}`;
      const digest =
        digests.get(key) ??
        this.identities.callerOf(authorization).then((caller) => this.digestFor(caller, slug));
      digests.set(key, digest);
      if (keepAlive) listener.outlet.keepAlive();
      this.review(listener, digest).catch((error: unknown) => {
        if (error instanceof SluiceError && error.code === 'unauthenticated') this.end(listener);
      });
    }
  }

  private async review(listener: Listener, digest: Promise<string>): Promise<void> {
    const { outlet, kinds, tag } = listener;
    const seen = await digest;
    if (seen === listener.seen) return;
    listener.seen = seen;
    for (const kind of kinds)
      outlet.notify({ jsonrpc: '2.0', method: `notifications/${kind}/list_changed`, params: tag });
  }

  private async digestFor(caller: Caller, slug: string | undefined): Promise<string> {
    const sources = (await this.catalogs.of(caller.workspace)).grantedTo(caller, slug);
    const offered = sources.filter(({ entry, offer }) => entry.enabled && (offer.digest ?? entry.hasGuide));
    return sha256(
      JSON.stringify([
        caller.grants,
        offered.map(({ entry, offer }) => [entry.slug, entry.loading, entry.hasGuide, offer.digest]),
      ]),
    );
  }

  private end(listener: Listener): void {
    if (!this.forget(listener)) return;
    const { outlet, tag } = listener;
    if (!tag) return outlet.close();
    outlet.answer({
      jsonrpc: '2.0',
      id: tag._meta[SUBSCRIPTION_ID_META_KEY],
      result: { resultType: 'complete', ...tag },
    });
  }
}
