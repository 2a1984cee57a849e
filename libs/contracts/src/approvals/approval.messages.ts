import type { Caller } from '../access/caller.ts';
import { defineEvent, defineMessage } from '../core/message.ts';
import type {
  ApprovalSpan,
  ApprovalStatus,
  ApprovalView,
  StandingApprovalView,
} from './approval.operations.ts';

/** One exact call by one agent. */
export interface CallKey {
  workspace: string;
  /** A person's own id, when they call a tool themselves. */
  agentId: string;
  sourceId: string;
  /** What a standing approval for this call covers. */
  covers: string;
  /** The profile whose account would act, as `profileKeyOf` spells it. Empty if the source takes no sign-in. */
  profile: string;
  /** A hash of the agent, the source, the tool and the arguments. */
  fingerprint: string;
}

/** A call as it is kept until it runs. */
export interface HeldCall extends CallKey {
  agent: string;
  ownerId: string;
  owner: string;
  source: string;
  tool: string;
  /** The source's own name for the tool. */
  sourceTool: string;
  argumentsJson: string;
}

/** How an approval stands, without its arguments. */
export interface ApprovalState extends Omit<HeldCall, 'fingerprint' | 'argumentsJson'> {
  id: string;
  status: ApprovalStatus;
  expiresAt: string;
  decidedBy: string | null;
  reason: string | null;
}

export type Claim =
  /** The call may run. `spent` says that this used the approval up. */
  | { allowedBy: string; spent: boolean }
  /** It may not. Null if nobody has been asked yet. */
  | { approval: ApprovalState | null };

/** Takes an approval for the call, if it has one; with `id`, only that one. */
export const claimApproval = defineMessage<CallKey & { id?: string }, Claim>({
  name: 'claim_approval',
  service: 'registry',
  from: ['gateway'],
});

/** Asks for an approval, or answers with the one that the same call already has. Throws `too_many_approvals`. */
export const holdCall = defineMessage<{ call: HeldCall; publicUrl: string }, ApprovalState>({
  name: 'hold_call',
  service: 'registry',
  from: ['gateway'],
});

/** Gives back an approval that was spent on a call which never reached its source. */
export const restoreApproval = defineMessage<
  Pick<HeldCall, 'workspace' | 'fingerprint' | 'argumentsJson'> & { id: string }
>({ name: 'restore_approval', service: 'registry', from: ['gateway'] });

/** Throws `approval_not_found` unless the caller may see it. The arguments come only with an approved call. */
export const getApproval = defineMessage<
  { caller: Caller; id: string },
  ApprovalState & { argumentsJson: string | null }
>({ name: 'get_approval', service: 'registry', from: ['gateway'] });

/** The standing approval, if any, that would let such a call run now. */
export const findStandingApproval = defineMessage<Omit<CallKey, 'fingerprint'>, StandingApprovalView | null>({
  name: 'find_standing_approval',
  service: 'registry',
  from: ['gateway'],
});

export type ApprovalDecision = { id: string } & ({ allow: ApprovalSpan } | { denyBecause: string | null });

/** The gateway has checked that the caller may decide. Throws `approval_closed`. */
export const decideApproval = defineMessage<{ caller: Caller; decision: ApprovalDecision }, ApprovalView>({
  name: 'decide_approval',
  service: 'registry',
  from: ['gateway'],
});

export const approvalsDecided = defineEvent<{ ids: string[] }>({
  name: 'approvals_decided',
  from: 'registry',
  to: ['gateway'],
});

/** Those of the agents and people that are no longer in the workspace. */
export const findDeparted = defineMessage<{ workspace: string; ids: string[] }, string[]>({
  name: 'find_departed',
  service: 'auth',
  from: ['registry'],
});
