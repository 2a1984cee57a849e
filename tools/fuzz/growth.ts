import { tokenOf } from './mutate.ts';
import type { Random } from './random.ts';
import type { Target } from './target.ts';

const SHORT_CHARS = 12_000;
const FACTOR = 4;
/** Anything quicker is noise. */
const NOTABLE_MS = 25;
/** `FACTOR` times the input takes 4 times as long if the time is linear, and 16 times if it is quadratic. */
const WORST_RATIO = 10;
const LONGEST_BOUNDED_MS = 250;

export function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Repeats a token, or a stretch of `text`, in its place. Says so if the time grows faster than the input. */
export async function faultOfGrowth(
  target: Target,
  text: string,
  random: Random,
): Promise<string | undefined> {
  const at = random.below(text.length + 1);
  const token = (): string => tokenOf(target.tokens, random);
  const piece = random.pick([token(), token() + token(), text.slice(at, at + 1 + random.below(24))]) || ' ';
  const timeAt = async (chars: number): Promise<number> => {
    const input = text.slice(0, at) + piece.repeat(chars / piece.length) + text.slice(at);
    const start = cpuMs();
    await Promise.allSettled([(async () => target.parse(input))()]);
    return cpuMs() - start;
  };
  // The lesser of two, since the first may have paid for compiling or for another's garbage.
  const leastAt = async (chars: number): Promise<number> =>
    Math.min(await timeAt(chars), await timeAt(chars));

  const chars = target.maxChars ?? SHORT_CHARS;
  if ((await timeAt(chars)) < NOTABLE_MS) return undefined;
  const short = await leastAt(chars);
  const place = `${JSON.stringify(piece)} repeated at ${at}`;
  if (target.maxChars) return short > LONGEST_BOUNDED_MS ? `It is slow\n${place}: ${short} ms` : undefined;
  if (short < NOTABLE_MS / 2) return undefined;
  const long = await timeAt(chars * FACTOR);
  return long > short * WORST_RATIO ? `It is not linear\n${place}: ${short} ms, then ${long} ms` : undefined;
}
