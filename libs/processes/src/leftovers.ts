import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { type ProcessName, type ProcessRow, processTable } from '@sluice/runtime';
import { endGroup } from './end-group.ts';
import { HEARTBEAT_MS, type LedgerPage } from './ledger.ts';

/** An owner may have outlived its last heartbeat by this much. */
const HEARTBEAT_SLACK_MS = 3 * HEARTBEAT_MS;
const FORGET_AFTER_MS = 24 * 60 * 60 * 1000;

/** Ends the groups in every ledger of `folder` whose owner is dead. */
export async function endLeftovers(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const names = (await readdir(folder)).filter((name) => name.endsWith('.groups.json'));
  await Promise.all(names.map((name) => settle(join(folder, name))));
}

async function settle(file: string): Promise<void> {
  // Its owner or another replica may remove it at any moment.
  const found = await Promise.all([readFile(file, 'utf8').then(JSON.parse), stat(file)]).catch(() => null);
  if (!found) return;
  const page = found[0] as LedgerPage;
  const lastBeatMs = found[1].mtimeMs;

  if (page.scope === processTable.scope()) {
    const rows = processTable.rows();
    if (rows.some((row) => isSame(row, page.owner))) return;
    const left = page.leaders.filter((leader) => stillLeads(leader, rows, lastBeatMs + HEARTBEAT_SLACK_MS));
    await Promise.all(left.map(({ pid }) => endGroup(pid)));
  } else if (Date.now() - lastBeatMs < FORGET_AFTER_MS) {
    // Another boot's, or that of a replica in another container.
    return;
  }
  await rm(file, { force: true });
}

/** Whether the group that has the leader's number is still the one that it started. */
function stillLeads(leader: ProcessName, rows: ProcessRow[], ownerDeadByMs: number): boolean {
  const namesake = rows.find((row) => row.pid === leader.pid);
  if (namesake) return isSame(namesake, leader);
  // A group's number is not reused while it has members, so one from the owner's time proves the group.
  return rows.some((row) => row.groupId === leader.pid && row.startedAtMs <= ownerDeadByMs);
}

function isSame(row: ProcessRow, { pid, birth }: ProcessName): boolean {
  return row.pid === pid && row.birth === birth;
}
