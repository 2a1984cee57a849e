import { SluiceError } from '@sluice/contracts';

export function numberIn(cursor: string | undefined): number | undefined {
  if (!cursor) return undefined;
  if (/^\d{1,9}$/.test(cursor)) return Number(cursor);
  throw notACursor();
}

export function cursorAt(path: string): string {
  return Buffer.from(path).toString('base64url');
}

export function pathIn(cursor: string | undefined): string {
  const path = cursor ? Buffer.from(cursor, 'base64url').toString() : '/';
  if (path.startsWith('/')) return path;
  throw notACursor();
}

function notACursor(): SluiceError {
  return new SluiceError('invalid_input', 'cursor: Give the nextCursor of the page before.');
}
