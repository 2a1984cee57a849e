import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  type Caller,
  type CallKey,
  claimApproval,
  endpointOf,
  type ErrorCode,
  holdCall,
  profileKeyOf,
  restoreApproval,
  SluiceError,
  stringifyJson,
} from '@sluice/contracts';
import { log } from '@sluice/runtime';
import type { Subject } from '../audit/audit-trail.ts';
import type { Call } from '../calls/call.ts';
import { type Decided, listedNameOf } from '../catalog/catalog.ts';
import { PublicAddress } from '../http/public-address.ts';
import { closedError, deniedError, heldError } from './approval-errors.ts';
import { fingerprintOf } from './fingerprint.ts';

/** The failures of a relay which prove that the source acted on nothing. */
const UNDELIVERED = new Set<ErrorCode>([
  'service_unavailable',
  'source_unavailable',
  'source_not_found',
  'source_disabled',
  'source_untrusted',
  'secret_missing',
  'needs_auth',
]);

/** Makes a spent approval usable again. */
export type GiveBack = () => Promise<void>;

export function wasUndelivered(error: unknown): boolean {
  return error instanceof SluiceError && UNDELIVERED.has(error.code);
}

/** What a standing approval for this call allows. Leave to act as one account is none to act as another. */
export function coverOf(
  { profile }: Caller,
  { source, item, request }: Decided,
): Pick<CallKey, 'covers' | 'profile'> {
  return {
    covers: request ? endpointOf(request) : item.name,
    profile: source.entry.signIns ? profileKeyOf(profile) : '',
  };
}

/** Lets a call that asks through if a person has allowed it, and holds it otherwise. */
@Injectable()
export class ApprovalGate {
  constructor(
    private readonly bus: Bus,
    private readonly address: PublicAddress,
  ) {}

  /** Throws unless the call may run now. Either way, `subject` then names the approval. */
  async pass(caller: Caller, found: Decided, call: Call, subject: Subject): Promise<GiveBack | undefined> {
    const { workspace, person, agent = person } = caller;
    const { handle, slug } = found.source.entry;
    const { name } = found.item.definition;
    const args = call.arguments ?? {};
    const fingerprint = fingerprintOf(agent.id, handle.id, name, args);
    const key: CallKey = {
      workspace,
      agentId: agent.id,
      sourceId: handle.id,
      ...coverOf(caller, found),
      fingerprint,
    };

    const claim = await this.bus.request(claimApproval, { ...key, id: call.approvalId });
    if ('allowedBy' in claim) {
      const id = (subject.target = claim.allowedBy);
      if (!claim.spent) return undefined;
      // The person saw only the arguments, and a source may act on `_meta` too.
      call.meta = undefined;
      return async () => {
        await this.bus
          .request(restoreApproval, { workspace, id, fingerprint, argumentsJson: stringifyJson(args) })
          .catch((error: unknown) => log.warn({ err: error, approval: id }, 'an approval stays used'));
      };
    }
    if (call.approvalId) throw closedError(call.approvalId);

    const approval =
      claim.approval ??
      (await this.bus.request(holdCall, {
        publicUrl: this.address.url,
        call: {
          ...key,
          agent: agent.name,
          ownerId: person.id,
          owner: person.name,
          source: slug,
          tool: listedNameOf(found),
          sourceTool: name,
          argumentsJson: stringifyJson(args),
        },
      }));
    subject.target = approval.id;
    if (approval.status === 'denied') throw deniedError(approval);
    throw heldError('approval_required', approval, this.address.url, call.slug === undefined);
  }
}
