import { setImmediate as yieldTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { type InputOf, type OutputOf, type purgeFile, SluiceError } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { dropRemovedTerms } from '../search/search-index.ts';
import { eraseFile, findFiles, rangeOf } from './file.store.ts';

const FILES_PER_TRANSACTION = 50;

@Injectable()
export class Trash {
  constructor(private readonly database: Database) {}

  async purge({
    libraryId,
    input: { path },
  }: InputOf<typeof purgeFile>): Promise<OutputOf<typeof purgeFile>> {
    let files = 0;
    for (let erased = FILES_PER_TRANSACTION; erased === FILES_PER_TRANSACTION; await yieldTurn()) {
      erased = await this.database.write(async (manager) => {
        const batch = await findFiles(
          manager,
          libraryId,
          { ...rangeOf(path), deleted: true },
          FILES_PER_TRANSACTION,
        );
        for (const file of batch) await eraseFile(manager, file);
        return batch.length;
      });
      files += erased;
    }
    if (files === 0)
      throw new SluiceError(
        'path_not_found',
        `The trash holds nothing at ${path}. Only a deleted file can be purged.`,
      );
    await dropRemovedTerms(this.database);
    await this.database.dropOldPages();
    return { path, files };
  }
}
