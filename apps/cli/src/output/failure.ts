import { type Failure, safeJson, safeText, SluiceError } from '@sluice/contracts';
import { CommanderError } from 'commander';
import { paint } from './style.ts';

/** Prints one message on stderr, without a stack, and makes the process exit non-zero. */
export function reportFailure(error: unknown, asJson: boolean): void {
  // Commander also throws once it has printed help or the version.
  if (error instanceof CommanderError && /^commander\.(help|version)/.test(error.code)) {
    process.exitCode = error.exitCode;
    return;
  }
  const { code, message, extra } = toFailure(error);
  const text = asJson
    ? safeJson({ ...extra, code, message })
    : `${paint('red', 'Error:', process.stderr)} ${safeText(message)}`;
  process.stderr.write(`${text}\n`);
  process.exitCode = 1;
}

function toFailure(error: unknown): Failure {
  if (error instanceof SluiceError) return error.toFailure();
  if (error instanceof CommanderError) {
    const message = error.message
      .replace(/^error: /, '')
      .replace(/^command-argument value (.*) is invalid for argument '(\w+)'/, '$1 is not a valid $2');
    return { code: 'invalid_input', message };
  }
  return { code: 'internal', message: error instanceof Error ? error.message : String(error) };
}
