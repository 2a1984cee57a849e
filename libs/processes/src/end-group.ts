import { setTimeout as sleep } from 'node:timers/promises';
import { processTable } from '@sluice/runtime';

const GRACE_MS = 2000;
const FIRST_PAUSE_MS = 5;
const LONGEST_PAUSE_MS = 100;

/** Asks every process of a group to end, and kills those that have not after a short grace. */
export async function endGroup(groupId: number): Promise<void> {
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    if (!signalGroup(groupId, signal) || (await emptiesInTime(groupId))) return;
  }
}

async function emptiesInTime(groupId: number): Promise<boolean> {
  const deadline = performance.now() + GRACE_MS;
  for (let pauseMs = FIRST_PAUSE_MS; performance.now() < deadline; pauseMs *= 2) {
    await sleep(Math.min(pauseMs, LONGEST_PAUSE_MS));
    if (!hasMembers(groupId)) return true;
  }
  return false;
}

// A zombie still takes signals, and in a container nobody may ever reap it.
function hasMembers(groupId: number): boolean {
  if (!signalGroup(groupId, 0)) return false;
  return processTable.rows(groupId).length > 0 || processTable.rows().some((row) => row.groupId === groupId);
}

function signalGroup(groupId: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-groupId, signal);
  } catch {
    return false;
  }
}
