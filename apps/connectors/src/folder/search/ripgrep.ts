import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { setImmediate as breathe } from 'node:timers/promises';
import { SluiceError } from '@sluice/contracts';
import { rgPath } from '@vscode/ripgrep';

/** With these, all that reaches stderr is a complaint about the pattern. */
const ALWAYS = ['--no-config', '--no-messages', '--no-ignore-messages', '--no-mmap', '--null'];
const FIRST_FREE_DESCRIPTOR = 3;
/** An intricate glob can take milliseconds for each path, and other calls must not wait on that. */
const LONGEST_TURN_MS = 5;

interface Run {
  options: string[];
  paths: string[];
  cwd: string;
  /** Open files, which ripgrep knows by `pathOfDescriptor`. */
  descriptors?: number[];
  separator: string;
  signal: AbortSignal;
}

export function pathOfDescriptor(index: number): string {
  return `/dev/fd/${FIRST_FREE_DESCRIPTOR + index}`;
}

/** Passes each record of ripgrep's output to `take`, and ends it early once that returns false. */
export async function ripgrep(
  { options, paths, cwd, descriptors = [], separator, signal }: Run,
  take: (record: string) => boolean,
): Promise<void> {
  signal.throwIfAborted();
  // Without a path it would search all of `cwd`.
  if (paths.length === 0) return;
  const child = spawn(rgPath, [...ALWAYS, ...options, '--', ...paths], {
    cwd,
    env: {},
    signal,
    stdio: ['ignore', 'pipe', 'pipe', ...descriptors],
  });
  const ended = new Promise<Error | NodeJS.Signals | null>((resolve) =>
    child.on('error', resolve).on('close', (_code, killedBy) => resolve(killedBy)),
  );
  try {
    const complaint = text(child.stderr!);
    let rest = '';
    let turnStart = performance.now();
    for await (const chunk of child.stdout!.setEncoding('utf8') as AsyncIterable<string>) {
      const records = chunk.split(separator);
      records[0] = rest + records[0];
      rest = records.pop()!;
      for (const record of records) {
        if (!take(record)) return;
        if (performance.now() - turnStart < LONGEST_TURN_MS) continue;
        await breathe();
        signal.throwIfAborted();
        turnStart = performance.now();
      }
    }
    const fault = await ended;
    signal.throwIfAborted();
    if (fault instanceof Error) throw fault;
    if (fault) throw new SluiceError('source_error', `The search was ended by ${fault}. Narrow it.`);
    if (await complaint) throw badPattern(await complaint);
  } finally {
    child.kill();
    await ended;
  }
}

/** What follows the first paragraph is advice on flags that an agent does not have. */
function badPattern(complaint: string): SluiceError {
  const [cause] = complaint.replace(/^rg: /, '').trim().split('\n\n');
  return new SluiceError('invalid_input', `pattern: ${cause}\nFor plain text, set literal to true.`);
}
