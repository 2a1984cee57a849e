import { describeLimit, describeNote, type FileNote, SluiceError } from '@sluice/contracts';

/** A file that cannot be used. The message gives its name, the line and the cause, and quotes no secret. */
export class FileError extends SluiceError {
  readonly note: FileNote;

  constructor(file: string, line: number | null, cause: string) {
    super('invalid_input', describeNote({ file, line, cause }));
    this.note = { file, line, cause };
  }
}

export function assertWithinSize(file: string, bytes: number, maxBytes: number): void {
  if (bytes <= maxBytes) return;
  const limit = describeLimit('sourceFileBytes', maxBytes);
  throw new FileError(file, null, `It has ${bytes} bytes, over the limit of ${limit}.`);
}
