import { SluiceError } from '@sluice/contracts';

export function stopping(): SluiceError {
  return new SluiceError('service_unavailable', 'This gateway is stopping. Try again shortly.');
}

/** A call that was cut off is cancelled, but not by its caller. */
export function asCutOff(error: unknown): unknown {
  return error instanceof SluiceError && error.code === 'cancelled' ? stopping() : error;
}
