import { approvalPage, type ApprovalState, type JsonObject, SluiceError } from '@sluice/contracts';

const ENDINGS = {
  used: 'has been used: its call was run already. Check its effect before you ask for it again',
  withdrawn: 'was withdrawn, so its call was not run. Repeat the call to ask again',
  expired: 'has expired, so its call was not run. Repeat the call to ask again',
  voided:
    'was ended by a restore from a backup, and its call may have run before that. Check its effect before you ask for it again',
};

/** What a held call's caller needs to go on. It is the `extra` of `approval_required` and `approval_pending`. */
export interface Held extends JsonObject {
  approvalId: string;
  link: string;
  tool: string;
  expiresAt: string;
}

/** `canWait` is false at `/mcp/<slug>`, which has no built-in tools. */
export function heldError(
  code: 'approval_required' | 'approval_pending',
  approval: ApprovalState,
  publicUrl: string,
  canWait: boolean,
): SluiceError {
  const { id, workspace, tool, owner, expiresAt } = approval;
  const held: Held = { approvalId: id, link: publicUrl + approvalPage(approval, workspace), tool, expiresAt };
  const state = code === 'approval_required' ? "needs a person's approval" : 'still waits for a decision';
  const nextStep = canWait
    ? `Then call wait_for_approval with {"id": "${id}"}, which runs the call once it is allowed, or repeat the call with the same arguments.`
    : `Once ${id} is allowed, repeat the call with the same arguments.`;
  const message = `${tool} ${state} and has not run. Ask ${owner} or an admin to decide at ${held.link}\n${nextStep}`;
  return new SluiceError(code, message, held);
}

export function deniedError({ id, tool, decidedBy, reason }: ApprovalState): SluiceError {
  const why = reason ? `Their reason: "${reason}".` : 'They gave no reason.';
  const message = `${decidedBy} denied this call of ${tool}, so it was not run. ${why} Do not repeat it unless they ask you to.`;
  return new SluiceError('approval_denied', message, { approvalId: id, reason });
}

export function closedError(id: string, status?: keyof typeof ENDINGS): SluiceError {
  const ending = status ? ENDINGS[status] : 'has just been used or ended, so this call did not run it';
  return new SluiceError('approval_closed', `${id} ${ending}.`, { approvalId: id });
}
