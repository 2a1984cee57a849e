import { SluiceError } from '@sluice/contracts';

/** For anything but a read: one that got no answer must not look as if it had failed. */
export function doubtAfterTimeout(error: SluiceError): never {
  if (error.code !== 'timeout') throw error;
  throw new SluiceError(
    'outcome_unknown',
    `${error.message} The call may have taken effect: check before you repeat it.`,
  );
}
