import { Injectable } from '@nestjs/common';
import { type Caller, endpointOf, type RelayReply, type RelayRequest, SluiceError } from '@sluice/contracts';
import { Drain, type Origin } from '@sluice/runtime';
import { ApprovalGate, type GiveBack, wasUndelivered } from '../approvals/approval-gate.ts';
import { AuditLog } from '../audit/audit-log.ts';
import { AuditTrail } from '../audit/audit-trail.ts';
import type { Catalog, Decided } from '../catalog/catalog.ts';
import { Catalogs } from '../catalog/catalogs.ts';
import { decideCall } from '../permissions/decide-call.ts';
import { PublicAddress } from '../http/public-address.ts';
import { findLibraryTool, namesLibraryTool, whyNotOffered } from '../libraries/find-library.ts';
import { Libraries } from '../libraries/libraries.ts';
import type { Named } from '../permissions/coverage.ts';
import { ResourceLocator } from '../resources/resource-locator.ts';
import { needsSignIn } from '../sign-ins/needs-sign-in.ts';
import { asCutOff } from '../stopping/stopping.ts';
import type { Call } from './call.ts';
import { doubtAfterTimeout } from './doubt.ts';
import { RateLimiter } from './rate-limiter.ts';
import { Relays } from './relays.ts';
import type { Usage } from './usage.ts';

/** Lets connectors report their own timeout, which names the cause, before the bus gives up. */
const GRACE_MS = 2000;

const KINDS = {
  tools: { method: 'tools/call', audit: 'call', noun: 'tool', notFound: 'tool_not_found' },
  prompts: { method: 'prompts/get', audit: 'prompt', noun: 'prompt', notFound: 'prompt_not_found' },
  resources: {
    method: 'resources/read',
    audit: 'resource',
    noun: 'resource',
    notFound: 'resource_not_found',
  },
} as const;

/** The one way to a source: rate limit, decision, approval, audit, relay, audit. */
@Injectable()
export class SourceCalls {
  constructor(
    private readonly catalogs: Catalogs,
    private readonly limiter: RateLimiter,
    private readonly gate: ApprovalGate,
    private readonly audit: AuditLog,
    private readonly relays: Relays,
    private readonly address: PublicAddress,
    private readonly locator: ResourceLocator,
    private readonly libraries: Libraries,
    private readonly drain: Drain,
  ) {}

  async call(caller: Caller, kind: Named['kind'], call: Call): Promise<RelayReply> {
    const catalog = await this.catalogs.of(caller.workspace);
    const isShared = kind === 'tools' && namesLibraryTool(call);
    const found = isShared
      ? findLibraryTool(caller, catalog, call.name, call.arguments?.library)
      : catalog.find(caller, kind, call.name, call.slug);
    const source = found?.source.entry.slug ?? null;
    const tool = found?.item.definition.name ?? call.name;
    const trail = new AuditTrail(
      this.audit,
      caller,
      {
        kind: KINDS[kind].audit,
        source,
        tool,
        endpoint: undefined,
        target: call.approvalId ?? call.relayAs?.method ?? null,
      },
      call.arguments,
      call.origin,
    );

    let usage: Usage | undefined;
    let giveBack: GiveBack | undefined;
    let relayed = false;
    let onlyLooks = false;
    let reply: RelayReply;
    try {
      usage = this.limiter.admit(caller);
      if (
        isShared &&
        (!found || found.verdict === 'hide') &&
        (call.isRoute ?? catalog.findInAnyLibrary(caller, call.name))
      )
        throw whyNotOffered(caller, catalog, call.name, call.arguments?.library);
      if (!found) this.assertSignedIn(caller, catalog, call);
      assertOffered(kind, call, found);
      const decided = decideCall(caller, found, call.arguments);
      if (decided.request) trail.subject.endpoint = endpointOf(decided.request);
      if (decided.library) this.libraries.assertCallable(caller, decided, call);
      if (decided.verdict === 'hide') throw refusalOf(decided, trail.subject.endpoint!);
      // Connectors take a requestState only once, and only for the call that was let through.
      if ((decided.verdict === 'ask' && call.requestState === undefined) || call.approvalId)
        giveBack = await this.gate.pass(caller, decided, call, trail.subject);
      if (decided.class !== 'read') await trail.start();
      if (giveBack && call.signal?.aborted)
        throw new SluiceError('cancelled', 'The call was cancelled before it ran.');
      relayed = true;
      onlyLooks = !caller.agent && !!decided.library && decided.class === 'read';
      const sent = decided.library
        ? this.libraries.call(caller, decided, trail.watch.origin)
        : this.relay(caller, KINDS[kind].method, call, decided, trail.watch.origin);
      reply = await (decided.class === 'read' ? sent : sent.catch(doubtAfterTimeout));
    } catch (error) {
      if (!relayed || wasUndelivered(error)) await giveBack?.();
      if (this.drain.isCutOff) return await trail.fail(asCutOff(error));
      return await trail.fail(
        found?.source.entry.signIns && wantsAccount(error)
          ? needsSignIn(caller, found.source.entry, this.address.url)
          : error,
      );
    } finally {
      usage?.end();
    }
    if (call.slug === undefined && 'result' in reply) this.locator.noteLinks(caller, source!, reply.result);
    // A person who browses a library leaves no record, as on any other of the console's pages.
    if (onlyLooks) trail.watch.end('ok', null);
    else await trail.finish('error' in reply || reply.result.isError === true ? 'error' : 'ok');
    return reply;
  }

  /** A source lists nothing until the caller has signed in, so any of its tools gets the link. */
  private assertSignedIn(caller: Caller, catalog: Catalog, { name, slug }: Call): void {
    const entry = catalog.grantedTo(caller, slug ?? name.split('__')[0])[0]?.entry;
    if (entry?.signIns && entry.enabled && entry.diagnosis?.challenge !== undefined)
      throw needsSignIn(caller, entry, this.address.url);
  }

  private relay(
    { person, signIns, credentialId }: Caller,
    method: RelayRequest['method'],
    call: Call,
    { source, item, class: toolClass, request, pathPrefixes }: Decided,
    origin: Origin | undefined,
  ): Promise<RelayReply> {
    const { handle, callTimeoutMs } = source.entry;
    const repeatable = toolClass === 'read';
    const { relayAs, capabilities, wantsProgress, logLevel } = call;
    const params = relayAs?.params(item.name) ?? { name: item.name, arguments: request ?? call.arguments };
    params._meta = call.meta;
    params.inputResponses = call.inputResponses;
    params.requestState = call.requestState;
    const isConfined = request && (!!pathPrefixes || source.offer.endpoints?.blocksAny);
    return this.relays.send(
      source,
      {
        source: handle,
        personId: person.id,
        signInId: signIns?.[handle.id],
        method: relayAs?.method ?? method,
        params,
        repeatable,
        callerId: credentialId,
        capabilities,
        wantsProgress,
        logLevel,
        pathPrefixes,
        isConfined,
      },
      call.requestState ?? request?.readOn,
      { timeoutMs: callTimeoutMs + GRACE_MS, signal: call.signal, onUpdate: call.onNotice, origin },
    );
  }
}

/** What is hidden answers exactly as what does not exist. */
function assertOffered(
  kind: Named['kind'],
  { name }: Call,
  found: Decided | undefined,
): asserts found is Decided {
  if (found && found.verdict !== 'hide') return;
  const { noun, notFound } = KINDS[kind];
  const shown = JSON.stringify(name.slice(0, 200));
  throw new SluiceError(
    notFound,
    `No ${noun} named ${shown} is available to you. list_sources shows what is.`,
  );
}

function wantsAccount(error: unknown): boolean {
  return error instanceof SluiceError && error.extra?.refusedToken !== undefined;
}

function refusalOf({ rule }: Decided, endpoint: string): SluiceError {
  const cause =
    rule.kind === 'block'
      ? "The source's rules block it"
      : rule.kind === 'role'
        ? 'You may only read there'
        : 'Your grants do not cover that path';
  return new SluiceError('forbidden', `${endpoint} is refused. ${cause}.`);
}
