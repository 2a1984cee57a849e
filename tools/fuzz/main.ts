// Usage: npm run fuzz -- [--seconds N] [--seed TEXT] [--target NAME]… [--case N]
import { parseArgs } from 'node:util';
import { SluiceError } from '@sluice/contracts';
import { cpuMs, faultOfGrowth } from './growth.ts';
import { mutate } from './mutate.ts';
import { Random } from './random.ts';
import type { Target } from './target.ts';
import * as configs from './targets/configs.ts';
import * as framing from './targets/framing.ts';
import * as json from './targets/json.ts';
import * as library from './targets/library.ts';
import * as openapi from './targets/openapi.ts';
import * as patterns from './targets/patterns.ts';
import * as transfer from './targets/transfer.ts';

/** Every so many cases, one is timed instead of checked. */
const TIMED_EVERY = 10;
const ALL: Target[] = [json, framing, patterns, configs, openapi, library, transfer].flatMap((group) =>
  Object.values<Target>(group),
);

const { values: options } = parseArgs({
  options: {
    seconds: { type: 'string', default: '60' },
    seed: { type: 'string', default: String(Date.now()) },
    target: { type: 'string', multiple: true, default: ALL.map(({ name }) => name) },
    case: { type: 'string' },
  },
});
const targets = ALL.filter(({ name }) => options.target.includes(name));
if (targets.length !== options.target.length || !(Number(options.seconds) > 0)) {
  console.error(`Give --seconds above 0, and --target from: ${ALL.map(({ name }) => name).join(', ')}`);
  process.exit(2);
}

const tallies = targets.map((target) => ({ target, cases: 0, refused: 0, faults: 0, ms: 0 }));
const reported = new Set<string>();

async function runCase(tally: (typeof tallies)[number], index: number): Promise<void> {
  const { target } = tally;
  const random = new Random(`${options.seed} ${target.name} ${index}`);
  const generated = target.generate(random);
  const text = random.below(2) === 0 ? generated : mutate(generated, target.tokens, random);
  const start = cpuMs();
  let fault: string | undefined;
  try {
    if (index % TIMED_EVERY === TIMED_EVERY - 1) fault = await faultOfGrowth(target, text, random);
    else await target.check(text, random);
  } catch (error) {
    if (error instanceof (target.refusal ?? SluiceError)) tally.refused++;
    else fault = String(error);
  }
  tally.cases++;
  tally.ms += cpuMs() - start;
  if (fault === undefined) return;
  tally.faults++;
  process.exitCode = 1;
  // A fault's first line names its kind, and one case of each kind is enough.
  const kind = `${target.name} ${fault.split('\n', 1)[0]}`;
  if (reported.has(kind)) return;
  reported.add(kind);
  console.log(`\n--seed ${options.seed} --target ${target.name} --case ${index}`);
  console.log(`${JSON.stringify(text)}\n${fault.slice(0, 1000)}`);
}

if (options.case === undefined) {
  console.log(`Seed ${options.seed}, for ${options.seconds} s of CPU time.`);
  const end = cpuMs() + Number(options.seconds) * 1000;
  let isStopped = false;
  process.once('SIGINT', () => (isStopped = true));
  while (cpuMs() < end && !isStopped) {
    const next = tallies.reduce((least, tally) => (tally.ms < least.ms ? tally : least));
    await runCase(next, next.cases);
    await new Promise(setImmediate);
  }
} else for (const tally of tallies) await runCase(tally, Number(options.case));

console.table(
  Object.fromEntries(
    tallies.map(({ target, ms, ...counts }) => [target.name, { ...counts, ms: Math.round(ms) }]),
  ),
);
