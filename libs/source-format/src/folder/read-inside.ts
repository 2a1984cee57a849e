import { statSync } from 'node:fs';
import { constants, open, realpath } from 'node:fs/promises';
import { relative, resolve, sep } from 'node:path';
import { decodeText } from '../decode-text.ts';
import { assertWithinSize, FileError } from '../file-error.ts';

/** A file of a source's folder, or undefined if there is none. No name or link leads outside, or to a dot file. */
export async function readInside(
  folder: string,
  name: string,
  maxBytes: number,
): Promise<Buffer | undefined> {
  const refuse = (cause: string): FileError => new FileError(name, null, cause);
  try {
    // Most of the files that are looked for are absent, and this tells in a tenth of the time.
    if (!statSync(resolve(folder, name), { throwIfNoEntry: false })) return undefined;
    const [root, path] = await Promise.all([realpath(folder), realpath(resolve(folder, name))]);
    const steps = relative(root, path).split(sep);
    if (steps.some((step) => step.startsWith('.')))
      throw refuse("It leads outside the source's folder, or to a dot file.");
    return await readPlainFile(path, name, maxBytes);
  } catch (error) {
    if (error instanceof FileError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined;
    throw refuse(`It cannot be read: ${code}.`);
  }
}

/** `name` is what an error calls it. */
export async function readPlainFile(path: string, name: string, maxBytes: number): Promise<Buffer> {
  // Without O_NONBLOCK, opening a pipe would wait for ever.
  const handle = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = await handle.stat();
    if (!stats.isFile()) throw new FileError(name, null, 'It is not a plain file.');
    assertWithinSize(name, stats.size, maxBytes);
    return await handle.readFile();
  } finally {
    await handle.close();
  }
}

export async function readTextInside(
  folder: string,
  name: string,
  maxBytes: number,
): Promise<string | undefined> {
  const bytes = await readInside(folder, name, maxBytes);
  return bytes && decodeText(bytes, name);
}
