import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

let collect: ((options: { type: 'minor' }) => void) | undefined;

/** Frees young garbage now. Buffers fill no heap, so V8 lets tens of megabytes of dead ones pile up. */
export function collectYoung(): void {
  if (!collect) {
    setFlagsFromString('--expose-gc');
    collect = runInNewContext('gc') as NonNullable<typeof collect>;
  }
  collect({ type: 'minor' });
}

/**
 * Under load V8 mistakes the objects of calls in flight for lasting ones. It then makes the next ones in the old
 * generation, where each keeps its finished call alive until a full collection.
 * Call this after start-up: a changed flag voids the compiled code that Node ships for its own modules.
 */
export function keepCallsYoung(): void {
  setFlagsFromString('--no-allocation-site-pretenuring');
}
