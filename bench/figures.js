export function median(values) {
  return Float64Array.from(values).sort()[values.length >> 1];
}

export function medianOfEach(rounds) {
  return Object.fromEntries(Object.keys(rounds[0]).map((key) => [key, median(rounds.map((r) => r[key]))]));
}

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}
