import { type ApprovalView, safeJson } from '@sluice/contracts';
import { fields } from '../output/layout.ts';
import { localTime } from '../output/style.ts';

const PREVIEW_LENGTH = 60;

export const SPANS = { once: 'once', hour: 'for an hour', always: 'from now on' };

export function describeApproval(approval: ApprovalView): string[] {
  const { id, agent, owner, tool, status, decidedBy, decidedAt, reason } = approval;
  const verdict = approval.for ? `allowed ${SPANS[approval.for]}` : 'denied';
  return fields([
    ['Id', id],
    ['Agent', `${agent} (owner: ${owner})`],
    ['Tool', tool],
    ['Profile', approval.profile],
    ['Status', status],
    ['Asked', localTime(approval.createdAt)],
    ['Expires', approval.arguments && localTime(approval.expiresAt)],
    ['Decision', decidedAt && `${verdict} by ${decidedBy}, ${localTime(decidedAt)}`],
    ['Reason', reason],
    ['Arguments', approval.arguments ? visibleJson(approval.arguments, 2) : 'erased'],
  ]);
}

export function previewArguments(approval: ApprovalView): string {
  const json = visibleJson(approval.arguments);
  return json.length > PREVIEW_LENGTH ? `${json.slice(0, PREVIEW_LENGTH - 1).toWellFormed()}…` : json;
}

/** Characters that take no room are spelled out, so that nothing in a call is hidden from the person. */
function visibleJson(value: unknown, indent?: number): string {
  return safeJson(value, indent).replace(/\p{Default_Ignorable_Code_Point}+/gu, (hidden) =>
    hidden.replace(/./g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
  );
}
