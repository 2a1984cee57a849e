import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  type ApprovalDecision,
  approvalsDecided,
  type ApprovalSpan,
  type ApprovalSubject,
  type ApprovalView,
  type Caller,
  SluiceError,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { type EntityManager, MoreThan, Not } from 'typeorm';
import { subjectOf, viewOf } from './approval-views.ts';
import {
  ApprovalRow,
  ERASED,
  findApproval,
  statusOf,
  subjectColumnsOf,
  timeIn,
  visibleTo,
} from './approval.row.ts';
import { inForce, StandingApprovalRow } from './standing-approval.row.ts';

const HOUR_MS = 3_600_000;

type Signature = Pick<StandingApprovalRow, 'decidedBy' | 'decidedAt'>;

/** The person's side of an approval: allowing, denying and withdrawing. */
@Injectable()
export class Decisions {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  async decide(caller: Caller, decision: ApprovalDecision): Promise<ApprovalView> {
    const { id } = decision;
    const { ids, view } = await this.database.write(async (manager) => {
      const row = await findApproval(manager, caller, id);
      if (statusOf(row) !== 'pending') throw closed(row, 'cannot be decided');

      const signature = { decidedBy: caller.person.name, decidedAt: timeIn() };
      if ('denyBecause' in decision) {
        const denial = { ...signature, reason: decision.denyBecause, argumentsJson: null };
        await manager.update(ApprovalRow, { id }, { ...denial, status: 'denied' });
      } else if (decision.allow === 'once') {
        await manager.update(ApprovalRow, { id }, { ...signature, status: 'approved', span: 'once' });
      } else {
        await allowStanding(manager, row, decision.allow, signature);
      }
      const along = await manager.findBy(ApprovalRow, { status: 'approved', standingId: id, id: Not(id) });
      return {
        ids: [id, ...along.map((other) => other.id)],
        view: await viewOf(manager, await findApproval(manager, caller, id)),
      };
    });
    this.bus.announce(approvalsDecided, { ids });
    return view;
  }

  withdraw(caller: Caller, id: string): Promise<ApprovalSubject> {
    const withdrawn = { status: 'withdrawn', ...ERASED } as const;
    return this.database.write(async (manager) => {
      const standing = await manager.findOneBy(StandingApprovalRow, {
        ...visibleTo(caller),
        ...inForce(),
        id,
      });
      if (standing) {
        await manager.delete(StandingApprovalRow, { id });
        await manager.update(ApprovalRow, { status: 'approved', standingId: id }, withdrawn);
        return subjectOf(standing);
      }
      const row = await findApproval(manager, caller, id);
      if (row.standingId && row.standingId !== id) {
        const nextStep = `It was allowed by the standing approval ${row.standingId}: withdraw that.`;
        throw new SluiceError('approval_closed', `${id} cannot be withdrawn by itself. ${nextStep}`);
      }
      const unused = { id, status: 'approved', expiresAt: MoreThan(timeIn()) } as const;
      const { affected } = await manager.update(ApprovalRow, unused, withdrawn);
      if (affected !== 1) throw closed(row, 'cannot be withdrawn');
      return subjectOf(row);
    });
  }
}

/** It also answers the agent's other pending calls of the same kind, which need no question any more. */
async function allowStanding(
  manager: EntityManager,
  row: ApprovalRow,
  span: Exclude<ApprovalSpan, 'once'>,
  signature: Signature,
): Promise<void> {
  const { id, workspace, agentId, sourceId, covers, profile } = row;
  const expiresAt = span === 'hour' ? timeIn(HOUR_MS) : null;
  await manager.insert(StandingApprovalRow, { ...subjectColumnsOf(row), ...signature, expiresAt });
  await manager.update(
    ApprovalRow,
    { workspace, agentId, sourceId, covers, profile, status: 'pending', expiresAt: MoreThan(timeIn()) },
    { ...signature, status: 'approved', span, standingId: id },
  );
  if (expiresAt) {
    await manager.update(ApprovalRow, { standingId: id, expiresAt: MoreThan(expiresAt) }, { expiresAt });
  }
}

function closed(row: ApprovalRow, what: string): SluiceError {
  const status = statusOf(row);
  const by = status === 'approved' || status === 'denied' ? ` by ${row.decidedBy}` : '';
  return new SluiceError('approval_closed', `${row.id} ${what}: it is ${status}${by}.`);
}
