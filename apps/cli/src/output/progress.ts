import { safeLine } from '@sluice/contracts';

const FRAMES = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 100;
const FIRST_LINE_MS = 3000;
const NEXT_LINE_MS = 15_000;
const ERASE_LINE = '\r\x1b[K';

/** Shows on stderr that `work` is still going. Quick work shows nothing. */
export async function withProgress<Result>(label: string, work: Promise<Result>): Promise<Result> {
  const stop =
    process.stderr.isTTY && process.env.TERM !== 'dumb' ? spin(safeLine(label)) : remind(safeLine(label));
  try {
    return await work;
  } finally {
    stop();
  }
}

// Clack's spinner takes over the keyboard and exits with 0 on Ctrl-C, which a script would read as success.
function spin(label: string): () => void {
  const startedAt = Date.now();
  let frame = 0;
  const timer = setInterval(() => {
    if (++frame < 3) return;
    const line = `${FRAMES[frame % FRAMES.length]} ${label}… ${secondsSince(startedAt)} s`;
    process.stderr.write(ERASE_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
  }, FRAME_MS);
  return () => {
    clearInterval(timer);
    process.stderr.write(ERASE_LINE);
  };
}

function remind(label: string): () => void {
  const startedAt = Date.now();
  let timer = setTimeout(function say(): void {
    process.stderr.write(`${label}… ${secondsSince(startedAt)} s\n`);
    timer = setTimeout(say, NEXT_LINE_MS);
  }, FIRST_LINE_MS);
  return () => clearTimeout(timer);
}

function secondsSince(time: number): number {
  return Math.round((Date.now() - time) / 1000);
}
