import { type Diagnosis, runnerAbsent, type SourceConfig, traitsOf } from '@sluice/contracts';
import type { Connector, Facilities } from './connector.ts';
import { SourceFailure } from './failures/source-failure.ts';

const SWITCHED_OFF = 'The operator has switched local processes off.';

/** Stands in for a source that may not run here. Nothing if it may. */
export function barredConnectorFor(config: SourceConfig, here: Facilities): Connector | undefined {
  const { isProcess, runner = here.runner } = traitsOf(config);
  if (runner !== here.runner) return failingWith(runnerAbsent(runner).diagnosis);
  if (!isProcess || !here.localDisabled) return undefined;
  return failingWith({
    cause: 'local_disabled',
    summary: SWITCHED_OFF,
    detail: SWITCHED_OFF,
    nextStep: 'Use a remote server, or start Sluice without SLUICE_LOCAL_PROCESSES=off.',
  });
}

function failingWith(diagnosis: Diagnosis): Connector {
  return { isLocal: false, connect: () => Promise.reject(new SourceFailure(diagnosis)) };
}
