import {
  acceptsSignIn,
  type Diagnosis,
  SluiceError,
  type SourceDetail,
  type ToolLoading,
} from '@sluice/contracts';

export const LOADINGS: Record<ToolLoading, string> = { upfront: 'Up front', 'on-demand': 'On demand' };

export const LOADING_MEANING =
  "Up front, its tools are in every agent's list. On demand, agents search for them.";

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

/** "840 tokens", "12K tokens". */
export function tokens(count: number): string {
  return `${compact.format(count)} tokens`;
}

// The API words these for the command line.
const REFUSALS: Partial<Record<SluiceError['code'], string>> = {
  source_exists: 'Another source has this slug. Choose a different one.',
  insecure_credential:
    'Sluice sends a credential only over HTTPS. Use an https:// address. Plain HTTP can be allowed only to a private IPv4 address, such as 10.0.0.5, and not for OAuth.',
  secret_missing:
    'This change could send the stored secrets somewhere else, so nothing was saved. Enter them again.',
};

/** Why a source's settings were not saved. */
export function refusalOf(error: Error | null): Error | null {
  const message = error instanceof SluiceError && REFUSALS[error.code];
  return message ? new Error(message) : error;
}

/** Whether signing in is what would mend it. */
export function wantsSignIn({ diagnosis, config }: SourceDetail): boolean {
  return diagnosis?.challenge !== undefined && acceptsSignIn(config);
}

export function nextStepOf(source: SourceDetail, { cause, nextStep }: Diagnosis): string {
  const { missingSecrets } = source;
  if (cause === 'timeout')
    return 'Check that it runs and waits for no input. If it is only slow, raise its start-up timeout.';
  if (cause !== 'auth') return nextStep;
  if (missingSecrets.length > 0) return `Enter the missing secrets: ${missingSecrets.join(', ')}.`;
  return wantsSignIn(source)
    ? 'Sign in with your account there, or give the source a token.'
    : 'Check that the credential is right, has not expired and may do what is needed.';
}
