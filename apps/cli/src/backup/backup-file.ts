import { createReadStream, createWriteStream, renameSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { PassThrough, pipeline as connect } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGunzip, createGzip } from 'node:zlib';
import { SluiceError } from '@sluice/contracts';
import { flushToDisk, newId, VERSION } from '@sluice/runtime';
import { endedLinesIn } from '../input/lines.ts';
import { Entry, FORMAT, Head } from './entries.ts';

const OPENING = '{"type":"sluice-backup"';

/** The file appears only once it is whole and on disk. */
export async function writeBackup(file: string, entries: AsyncIterable<Entry>): Promise<void> {
  async function* lines(): AsyncIterable<string> {
    yield lineOf({ type: 'sluice-backup', format: FORMAT, version: VERSION });
    for await (const entry of entries) yield lineOf(entry);
    yield lineOf({ type: 'end' });
  }
  const draft = `${file}.${newId('draft')}`;
  const discard = (): void => rmSync(draft, { force: true });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.once(signal, () => {
      discard();
      process.kill(process.pid, signal);
    });
  }
  try {
    await pipeline(lines(), createGzip({ level: 3 }), createWriteStream(draft, { flags: 'wx', mode: 0o600 }));
    flushToDisk(draft);
    renameSync(draft, file);
    flushToDisk(dirname(file));
  } finally {
    discard();
  }
}

/** The file is known to be whole only once this has ended: gzip's checksum comes last. */
export async function* readBackup(file: string): AsyncIterable<Entry> {
  let last: Entry | undefined;
  try {
    // Node's readline would read a thousand lines ahead, and a line can hold a whole library file.
    for await (const line of endedLinesIn(textIn(file))) {
      const value: unknown = JSON.parse(line);
      const head = last ? undefined : Head.parse(value);
      if (head && head.format > FORMAT) throw tooNew(file, head.version);
      yield (last = Entry.parse(value));
    }
  } catch (error) {
    if (error instanceof SluiceError) throw error;
    const { code, syscall, message } = error as NodeJS.ErrnoException;
    if (syscall) throw new SluiceError('invalid_input', `Cannot read the backup ${file}: ${message}`);
    if (code !== 'Z_BUF_ERROR')
      throw unusable(file, last ? 'is damaged' : 'is damaged, or is no backup of Sluice');
    last = undefined;
  }
  if (last?.type !== 'end') throw unusable(file, 'is cut short');
}

export function tooNew(file: string, version: string): SluiceError {
  return unusable(
    file,
    `is from a newer release of Sluice (${version}; this is ${VERSION}). Upgrade Sluice first`,
  );
}

export function unusable(file: string, fault: string): SluiceError {
  return new SluiceError('invalid_input', `${file} ${fault}. Nothing was changed.`);
}

function lineOf(entry: Entry): string {
  return `${JSON.stringify(entry)}\n`;
}

async function* textIn(file: string): AsyncIterable<string> {
  const text = connect(
    createReadStream(file),
    createGunzip(),
    new PassThrough({ encoding: 'utf8' }),
    () => {},
  );
  let isFirst = true;
  for await (const chunk of text as AsyncIterable<string>) {
    if (isFirst && !OPENING.startsWith(chunk.slice(0, OPENING.length)))
      throw unusable(file, 'is no backup of Sluice');
    isFirst = false;
    yield chunk;
  }
}
