import { setImmediate as nextTurn } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { type AuditRetention, SluiceError } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { log } from '@sluice/runtime';
import { type EntityManager, IsNull, LessThanOrEqual, Not } from 'typeorm';
import { AuditBaseRow, AuditDigestRow, AuditRow } from './audit.row.ts';
import type { Chain } from './chain.ts';
import { Chains } from './chains.ts';
import { stretchOf } from './stretches.ts';
import { type Base, checkNext, readBase } from './walk-chain.ts';

const SWEEP_MS = 3_600_000;

/** Deletes old records and moves the chain's beginning after them. It never deletes evidence of tampering. */
@Injectable()
export class Retention implements OnApplicationBootstrap, OnModuleDestroy {
  private sweeping: NodeJS.Timeout | undefined;

  constructor(
    private readonly database: Database,
    private readonly chains: Chains,
  ) {}

  onApplicationBootstrap(): void {
    const sweep = (): void =>
      void this.sweep().catch((error: unknown) => log.error({ err: error }, 'audit retention failed'));
    this.sweeping = setInterval(sweep, SWEEP_MS);
    sweep();
  }

  onModuleDestroy(): void {
    clearInterval(this.sweeping);
  }

  async get(workspace: string): Promise<AuditRetention> {
    const chain = await this.chains.of(workspace);
    const { keepSeconds } = await this.database.read((manager) => readBase(manager, chain, workspace));
    return { keepSeconds };
  }

  async set(workspace: string, keepSeconds: number | null): Promise<AuditRetention> {
    const chain = await this.chains.of(workspace);
    await this.database.write(async (manager) => {
      const base = await readBase(manager, chain, workspace);
      if (!base.genuine)
        throw new SluiceError('audit_broken', 'The audit log was tampered with. Run: sluice audit verify');
      await saveBase(manager, chain, workspace, { ...base, keepSeconds });
    });
    await this.prune(workspace);
    return { keepSeconds };
  }

  private async sweep(): Promise<void> {
    const bases = await this.database.read((manager) =>
      manager.findBy(AuditBaseRow, { keepSeconds: Not(IsNull()) }),
    );
    for (const { workspace } of bases) await this.prune(workspace);
  }

  private async prune(workspace: string): Promise<void> {
    const chain = await this.chains.of(workspace);
    while (await this.database.write((manager) => pruneSome(manager, chain, workspace))) await nextTurn();
  }
}

async function pruneSome(manager: EntityManager, chain: Chain, workspace: string): Promise<boolean> {
  const base = await readBase(manager, chain, workspace);
  if (!base.genuine || base.keepSeconds === null) return false;
  const oldestKept = new Date(Date.now() - base.keepSeconds * 1000).toISOString();
  const records = await checkNext(manager, chain, workspace, base);
  const kept = records.findIndex(({ time, fault }) => fault !== undefined || time >= oldestKept);
  const last = records[(kept === -1 ? records.length : kept) - 1];
  if (!last) return false;
  await manager.delete(AuditRow, { workspace, seq: LessThanOrEqual(last.seq) });
  await manager.delete(AuditDigestRow, { workspace, stretch: LessThanOrEqual(stretchOf(last.seq)) });
  await saveBase(manager, chain, workspace, { ...base, seq: last.seq, link: last.link });
  return true;
}

async function saveBase(manager: EntityManager, chain: Chain, workspace: string, base: Base): Promise<void> {
  const { seq, link, keepSeconds } = base;
  await manager.upsert(AuditBaseRow, { workspace, seq, link, keepSeconds, seal: chain.sealBase(base) }, [
    'workspace',
  ]);
}
