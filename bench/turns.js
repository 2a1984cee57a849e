import { medianOfEach } from './figures.js';
import { SOURCES } from './sources.js';
import { TARGETS } from './targets.js';

/** Gives the targets their turns round by round, so that a busy moment hits them alike. Keeps the medians. */
export async function interleave(targets, rounds, measure) {
  const results = new Map(targets.map((target) => [target, []]));
  const errors = new Map();
  for (let round = 0; round < rounds; round++) {
    for (const target of targets.filter((name) => !errors.has(name))) {
      await measure(target).then(
        (figures) => results.get(target).push(figures),
        (error) => errors.set(target, error.message),
      );
    }
  }
  return targets.map((target) =>
    errors.has(target)
      ? { target, error: errors.get(target) }
      : { target, ...medianOfEach(results.get(target)) },
  );
}

/** Runs `measure` on a new install of each kind of Sluice among the targets, in each round. */
export function onNewInstalls(targets, rounds, source, measure, settings) {
  const ours = targets.filter((target) => TARGETS[target].kind === 'sluice');
  return interleave(ours, rounds, async (target) => {
    const server = await TARGETS[target].start(source, settings);
    return measure(server, target).finally(server.stop);
  });
}

/** The same for each of `cases`, whose name labels its rows. */
export async function inCases(cases, targets, rounds, measure, settings) {
  const rows = [];
  for (const [label, each] of Object.entries(cases)) {
    const own = await onNewInstalls(
      targets,
      rounds,
      SOURCES.stdio(),
      (server) => measure(server, each),
      settings,
    );
    rows.push(...own.map((row) => Object.assign(row, { label })));
  }
  return rows;
}
