import { SluiceError } from '@sluice/contracts';
import { destination, type Logger, pino, stdSerializers, stdTimeFunctions } from 'pino';

/** JSON lines on stderr. Never give it a secret, or a call's arguments or result. */
export const log: Logger = pino(
  {
    base: undefined,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    // Libraries hang queries and their parameters on errors.
    serializers: { err: (error: Error) => stdSerializers.err(error).stack ?? String(error) },
  },
  destination(2),
);

/** What the caller may learn of `error`. An unforeseen one goes to the log instead. */
export function toSluiceError(error: unknown, requestId?: string): SluiceError {
  if (error instanceof SluiceError) return error;
  log.error({ err: error, requestId }, 'unexpected error');
  return new SluiceError('internal', "Sluice failed unexpectedly. The server's log has the cause.");
}
