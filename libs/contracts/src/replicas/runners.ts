import { Slug } from '../core/names.ts';
import type { Observation } from '../sources/source-state.ts';

/** The runner of a source that names none, and the name of connectors that were given none. */
export const DEFAULT_RUNNER = 'main';

export const RunnerName = Slug.optional().describe(
  `The connectors, by their SLUICE_RUNNER, on whose machine it is. Default: ${DEFAULT_RUNNER}.`,
);

/** For a person who decides whether to trust a source. */
export function machineOf(runner: string = DEFAULT_RUNNER): string {
  return runner === DEFAULT_RUNNER ? "Sluice's machine" : `the machine of the runner "${runner}"`;
}

/** Where all connectors of that name answer on the bus. */
export function runnerAddressOf(runner: string): string {
  return `runner_${runner}`;
}

export function runnerAbsent(runner: string): Required<Pick<Observation, 'status' | 'diagnosis'>> {
  return {
    status: 'failed',
    diagnosis: {
      cause: 'runner',
      summary: `Its runner "${runner}" is not running.`,
      detail: `No connectors service is running under the name "${runner}", and no other may stand in for it.`,
      nextStep: `Start connectors with SLUICE_RUNNER=${runner}, or give the source another runner.`,
    },
  };
}

/** Ends a token whose meaning only one replica knows with that replica's address. */
export function heldAt(token: string, instance: string): string {
  return `${token}.${instance}`;
}

export function holderOf(token: string | undefined): string | undefined {
  return token && /\.(at_[\da-f]{20})$/.exec(token)?.[1];
}
