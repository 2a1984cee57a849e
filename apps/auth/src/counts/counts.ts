import { describeLimit, type LimitName, type Limits, SluiceError } from '@sluice/contracts';
import { type EntityManager, LessThanOrEqual, MoreThan } from 'typeorm';
import { CountRow } from './count.row.ts';

const PERIOD_MS = 15 * 60_000;

export interface Counter {
  id: string;
  limit: LimitName;
  /** What it counts, as in "Too many wrong passwords". */
  of: string;
}

/** The `rate_limited` to answer with, if this period has had its limit. */
export async function refusalAt(
  manager: EntityManager,
  { id, limit, of }: Counter,
  limits: Limits,
): Promise<SluiceError | undefined> {
  const row = await manager.findOneBy(CountRow, { id, endsAt: MoreThan(new Date().toISOString()) });
  if (!row || row.used < limits[limit]) return undefined;
  const retryAfterSeconds = Math.max(1, Math.ceil((Date.parse(row.endsAt) - Date.now()) / 1000));
  return new SluiceError(
    'rate_limited',
    `Too many ${of}: the limit is ${describeLimit(limit, limits[limit])}. Try again in ${Math.ceil(retryAfterSeconds / 60)} min.`,
    { retryAfterSeconds },
  );
}

/** Counts one use, or else gives the refusal. Call it within a write, so that simultaneous uses take turns. */
export async function claimUse(
  manager: EntityManager,
  counter: Counter,
  limits: Limits,
): Promise<SluiceError | undefined> {
  const refusal = await refusalAt(manager, counter, limits);
  if (refusal) return refusal;
  const { id } = counter;
  await manager.delete(CountRow, { endsAt: LessThanOrEqual(new Date().toISOString()) });
  const { affected } = await manager.increment(CountRow, { id }, 'used', 1);
  if (!affected)
    await manager.insert(CountRow, { id, used: 1, endsAt: new Date(Date.now() + PERIOD_MS).toISOString() });
  return undefined;
}
