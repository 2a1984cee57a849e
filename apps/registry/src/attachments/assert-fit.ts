import { type Icon, SluiceError } from '@sluice/contracts';
import { assertWithinSize } from '@sluice/source-format';

/** Refuses what could not be read back from the source's folder. */
export function assertFit({ guide = '', icon }: { guide?: string; icon?: Icon }, maxBytes: number): void {
  if (guide.includes('\0')) throw new SluiceError('invalid_input', 'guide: Remove the NUL character.');
  assertWithinSize('guide', Buffer.byteLength(guide), maxBytes);
  assertWithinSize('icon', Buffer.byteLength(icon?.data ?? '', 'base64'), maxBytes);
}
