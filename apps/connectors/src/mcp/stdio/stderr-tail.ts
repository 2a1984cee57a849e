import { stripVTControlCharacters } from 'node:util';
import type { SecretMask } from '../../failures/secret-mask.ts';

const TAIL_CHARS = 4000;

/** The end of what a process wrote to stderr. */
export class StderrTail {
  private kept = '';
  private wasCut = false;

  constructor(private readonly mask: SecretMask) {}

  /** Gives the number of lines that ended. */
  push(text: string): number {
    const room = TAIL_CHARS + this.mask.reach;
    this.wasCut ||= this.kept.length + text.length > room;
    this.kept = (this.kept + text).slice(-room);
    return text.split('\n').length - 1;
  }

  read(): string | undefined {
    const text = stripVTControlCharacters(this.kept);
    // What is left of a secret that the cut divided lies within the mask's reach.
    return this.mask.text(text, this.wasCut ? this.mask.reach : 0).trim() || undefined;
  }
}
