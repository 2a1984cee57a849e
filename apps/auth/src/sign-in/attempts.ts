import type { Limits } from '@sluice/contracts';
import { sha256 } from '@sluice/runtime';
import { type EntityManager, In, MoreThan } from 'typeorm';
import { CountRow } from '../counts/count.row.ts';
import { claimUse, type Counter, refusalAt } from '../counts/counts.ts';
import { networkOf } from '../counts/network-of.ts';
import { nameKeyOf } from '../people/person.row.ts';

/** A name counts whether or not anyone has it, so a refusal says nothing about who exists. */
export interface Attempt {
  name: string;
  address?: string;
}

export async function assertAttemptsLeft(
  manager: EntityManager,
  attempt: Attempt,
  limits: Limits,
): Promise<void> {
  for (const counter of countersOf(attempt)) {
    const refusal = await refusalAt(manager, counter, limits);
    if (refusal) throw refusal;
  }
}

/** Counts before the password is checked, so that simultaneous guesses cannot pass the limit. */
export async function claimAttempt(manager: EntityManager, attempt: Attempt, limits: Limits): Promise<void> {
  for (const counter of countersOf(attempt)) {
    const refusal = await claimUse(manager, counter, limits);
    if (refusal) throw refusal;
  }
}

export async function refundAttempt(manager: EntityManager, attempt: Attempt): Promise<void> {
  const id = In(countersOf(attempt).map((counter) => counter.id));
  await manager.decrement(CountRow, { id, used: MoreThan(0) }, 'used', 1);
  // Or the period's end would tell a stranger when the account last signed in.
  await manager.delete(CountRow, { id, used: 0 });
}

export async function forgetAttempts(manager: EntityManager, name: string): Promise<void> {
  await manager.delete(CountRow, { id: accountId(name) });
}

function countersOf({ name, address = '' }: Attempt): Counter[] {
  return [
    { id: `address ${networkOf(address)}`, limit: 'signInsPerAddress', of: 'wrong passwords' },
    { id: accountId(name), limit: 'signInsPerAccount', of: 'wrong passwords' },
  ];
}

function accountId(name: string): string {
  return `account ${sha256(nameKeyOf(name))}`;
}
