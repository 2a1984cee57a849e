import { collectDefaultMetrics, Histogram, register } from 'prom-client';

collectDefaultMetrics({ eventLoopMonitoringPrecision: 100 });

export const callSeconds = new Histogram({
  name: 'sluice_call_duration_seconds',
  help: "Calls and operations, from the gateway's decision to their outcome.",
  labelNames: ['workspace', 'kind', 'source', 'outcome'] as const,
  buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
});

export const METRICS_TYPE: string = register.contentType;

/** With `workspace`, the series of the others are left out. */
export async function metricsText(workspace?: string): Promise<string> {
  const lines = (await register.metrics()).split('\n');
  const isShown = (line: string): boolean =>
    workspace === undefined || (/\bworkspace="([^"]*)"/.exec(line)?.[1] ?? workspace) === workspace;
  return lines.filter(isShown).join('\n');
}
