import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { hostname, uptime } from 'node:os';

export interface ProcessRow {
  pid: number;
  groupId: number;
  /** The system's own record of the start. With the pid it names one process, even once the pid is reused. */
  birth: string;
  startedAtMs: number;
}

export interface ProcessName {
  pid: number;
  birth?: string;
}

interface ProcessTable {
  /** Names the set of processes within which a pid and a birth mean anything. */
  scope(): string;
  /** The live processes: all of them, or the one with `pid`. */
  rows(pid?: number): ProcessRow[];
}

const MS_PER_TICK = 10;

// Slim Linux images have no `ps`, and macOS has no /proc.
const procFolder: ProcessTable = {
  scope: () =>
    `${readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim()} ${readlinkSync('/proc/self/ns/pid')}`,

  rows(only) {
    const bootedAtMs = Date.now() - uptime() * 1000;
    const pids = only ? [only] : readdirSync('/proc').map(Number).filter(Number.isInteger);
    return pids.flatMap((pid) => {
      const fields = statFields(pid);
      const [state, , groupId] = fields;
      const birth = fields[19];
      if (!birth || state === 'Z') return [];
      return { pid, groupId: Number(groupId), birth, startedAtMs: bootedAtMs + Number(birth) * MS_PER_TICK };
    });
  },
};

/** The fields after the command's name, which may itself hold spaces and brackets. None once it is gone. */
function statFields(pid: number): string[] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  } catch {
    return [];
  }
}

const psCommand: ProcessTable = {
  // Its births are dates, which no later boot repeats.
  scope: hostname,

  rows(only) {
    const args = [...(only ? ['-p', String(only)] : ['-A']), '-o', 'pid=,pgid=,stat=,lstart='];
    const { stdout } = spawnSync('/bin/ps', args, { encoding: 'utf8', env: { LC_ALL: 'C', TZ: 'UTC' } });
    return Array.from((stdout ?? '').matchAll(/^ *(\d+) +(\d+) +[^Z\s]\S* +(.*\d)/gm), (match) => ({
      pid: Number(match[1]),
      groupId: Number(match[2]),
      birth: match[3]!,
      startedAtMs: Date.parse(`${match[3]} UTC`),
    }));
  },
};

export const processTable: ProcessTable = process.platform === 'linux' ? procFolder : psCommand;

/** It has no birth if no such process lives. */
export function processNameOf(pid: number): ProcessName {
  return { pid, birth: processTable.rows(pid)[0]?.birth };
}
