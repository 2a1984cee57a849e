import { Injectable } from '@nestjs/common';
import {
  type Caller,
  type JsonObject,
  parseInput,
  parseJson,
  type RelayReply,
  SluiceError,
  waitForApproval,
} from '@sluice/contracts';
import { AuditLog } from '../audit/audit-log.ts';
import { AuditTrail } from '../audit/audit-trail.ts';
import { Identities } from '../callers/identities.ts';
import type { Call } from '../calls/call.ts';
import { RateLimiter } from '../calls/rate-limiter.ts';
import { SourceCalls } from '../calls/source-calls.ts';
import type { Usage } from '../calls/usage.ts';
import { PublicAddress } from '../http/public-address.ts';
import { closedError, deniedError, type Held, heldError } from './approval-errors.ts';
import { DecisionWatch, type StoredApproval } from './decision-watch.ts';

/** Time for a person who has just opened the link to read the call and decide. */
const READING_SECONDS = 20;

/** `wait_for_approval`. When it runs the stored call, only that call is recorded. */
@Injectable()
export class ApprovalWaits {
  constructor(
    private readonly watch: DecisionWatch,
    private readonly sourceCalls: SourceCalls,
    private readonly identities: Identities,
    private readonly limiter: RateLimiter,
    private readonly audit: AuditLog,
    private readonly address: PublicAddress,
  ) {}

  async waitAndRun(caller: Caller, call: Call): Promise<RelayReply> {
    const subject = { kind: 'operation', tool: waitForApproval.name, source: null, target: null } as const;
    const trail = new AuditTrail(this.audit, caller, { ...subject }, call.arguments, call.origin);

    let usage: Usage | undefined;
    let stored: Call;
    let callerNow: Caller;
    try {
      usage = this.limiter.admit(caller);
      const { id, timeoutSeconds } = parseInput(waitForApproval.input, call.arguments ?? {});
      trail.subject.target = id;
      const approval = await this.watch.outcomeOf(caller, id, timeoutSeconds * 1000, call.signal);
      trail.subject.source = approval.source;
      stored = this.storedCall(approval, call);
      // The key or a grant may have been withdrawn during the wait.
      callerNow = await this.identities.callerOf(call.authorization, caller.workspace);
      if (approval.profile)
        callerNow = await this.identities.under(callerNow, encodeURIComponent(approval.profile));
    } catch (error) {
      return await trail.fail(error);
    } finally {
      usage?.end();
    }
    return this.sourceCalls.call(callerNow, 'tools', stored);
  }

  /** Makes the call and, if it is held, gives the person a moment to decide. */
  callOrWait(caller: Caller, call: Call): Promise<RelayReply> {
    return this.sourceCalls.call(caller, 'tools', call).catch((error: unknown) => {
      if (!(error instanceof SluiceError) || error.code !== 'approval_required') throw error;
      const wait = { id: (error.extra as Held).approvalId, timeoutSeconds: READING_SECONDS };
      return this.waitAndRun(caller, { ...call, arguments: wait });
    });
  }

  private storedCall(approval: StoredApproval, wait: Call): Call {
    const { id, status, source, sourceTool, argumentsJson } = approval;
    if (status === 'pending') {
      throw heldError('approval_pending', approval, this.address.url, wait.slug === undefined);
    }
    if (status === 'denied') throw deniedError(approval);
    if (status !== 'approved') throw closedError(id, status);
    if (argumentsJson === null) throw closedError(id);
    const args = parseJson(argumentsJson) as JsonObject;
    return { ...wait, slug: source, name: sourceTool, arguments: args, approvalId: id };
  }
}
