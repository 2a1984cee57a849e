import { Injectable } from '@nestjs/common';
import {
  type ApprovalState,
  type claimApproval,
  type Claim,
  describeLimit,
  type HeldCall,
  type InputOf,
  type restoreApproval,
  SluiceError,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { newId, Settings } from '@sluice/runtime';
import { type FindOptionsWhere, In, MoreThan } from 'typeorm';
import { ApprovalRow, ERASED, OPEN, stateOf, timeIn } from './approval.row.ts';
import { inForce, StandingApprovalRow } from './standing-approval.row.ts';

const LIFETIME_MS = 24 * 3_600_000;

/** The agent's side of an approval: asking for one, and spending it. */
@Injectable()
export class HeldCalls {
  constructor(
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  async claim({ id, ...key }: InputOf<typeof claimApproval>): Promise<Claim> {
    const { workspace, agentId, sourceId, covers, profile, fingerprint } = key;
    const sameCall = {
      workspace,
      agentId,
      profile,
      fingerprint,
      expiresAt: MoreThan(timeIn()),
      ...(id && { id }),
    };
    const rows = await this.database.read((manager) => manager.findBy(ApprovalRow, sameCall));

    // Before any standing approval, or wait_for_approval could run the stored call a second time.
    for (const row of rows.filter(({ status }) => status === 'approved')) {
      const approved = { ...sameCall, id: row.id, status: row.status };
      if (await this.changeIf(approved, { status: 'used', ...ERASED }))
        return { allowedBy: row.id, spent: true };
    }
    if (id) return { approval: null };

    const standing = await this.database.read((manager) =>
      manager.findOneBy(StandingApprovalRow, { workspace, agentId, sourceId, covers, profile, ...inForce() }),
    );
    if (standing) return { allowedBy: standing.id, spent: false };

    // A denial answers one repeat. After that the agent may ask again, since a person may change their mind.
    const denied = rows.find(({ status }) => status === 'denied');
    if (denied) await this.changeIf({ id: denied.id }, ERASED);
    const row = denied ?? rows.find(({ status }) => status === 'pending');
    return { approval: row ? stateOf(row) : null };
  }

  hold(call: HeldCall): Promise<{ approval: ApprovalState; isNew: boolean }> {
    const { workspace, agentId, fingerprint, argumentsJson } = call;
    return this.database.write(async (manager) => {
      const open = await manager.findBy(ApprovalRow, {
        workspace,
        agentId,
        status: In(OPEN),
        expiresAt: MoreThan(timeIn()),
      });
      const known = open.find((row) => row.fingerprint === fingerprint && row.profile === call.profile);
      if (known) return { approval: stateOf(known), isNew: false };

      const row: ApprovalRow = {
        ...call,
        id: newId('approval'),
        argumentsBytes: Buffer.byteLength(argumentsJson),
        status: 'pending',
        createdAt: timeIn(),
        expiresAt: timeIn(LIFETIME_MS),
        decidedBy: null,
        decidedAt: null,
        span: null,
        standingId: null,
        reason: null,
      };
      this.assertWithinLimits([...open, row]);
      await manager.insert(ApprovalRow, row);
      return { approval: stateOf(row), isNew: true };
    });
  }

  restore({ workspace, id, fingerprint, argumentsJson }: InputOf<typeof restoreApproval>): Promise<void> {
    return this.database.write(async (manager) => {
      const row = await manager.findOneBy(ApprovalRow, { workspace, id, status: 'used' });
      if (!row) return;
      if (row.standingId && !(await manager.existsBy(StandingApprovalRow, { id: row.standingId }))) return;
      await manager.update(ApprovalRow, { id }, { status: 'approved', fingerprint, argumentsJson });
    });
  }

  /** Of several that try the same change, exactly one gets true. */
  private async changeIf(
    where: FindOptionsWhere<ApprovalRow>,
    change: Partial<ApprovalRow>,
  ): Promise<boolean> {
    const { affected } = await this.database.write((manager) => manager.update(ApprovalRow, where, change));
    return affected === 1;
  }

  private assertWithinLimits(rows: ApprovalRow[]): void {
    const { openApprovals, approvalBytes } = this.settings.limits;
    if (rows.length > openApprovals) {
      throw refusal(`an agent's open approvals is ${describeLimit('openApprovals', openApprovals)}`);
    }
    if (rows.reduce((sum, row) => sum + row.argumentsBytes, 0) > approvalBytes) {
      throw refusal(
        `the bytes of an agent's held arguments is ${describeLimit('approvalBytes', approvalBytes)}`,
      );
    }
  }
}

function refusal(limit: string): SluiceError {
  return new SluiceError(
    'too_many_approvals',
    `The call needs approval and cannot be held: the limit for ${limit}. Room is made as held calls are run or denied, or expire.`,
  );
}
