import { SluiceError } from '@sluice/contracts';

export function stopping(): SluiceError {
  return new SluiceError('service_unavailable', 'This gateway is stopping. Try again shortly.');
}
