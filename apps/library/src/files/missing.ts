import { SluiceError } from '@sluice/contracts';
import { type FileRow, isDeleted } from './file.store.ts';

export function noSuchFile(path: string): SluiceError {
  return new SluiceError('path_not_found', `There is no file ${path}. list_tree shows what there is.`);
}

export function assertPresent(file: FileRow | undefined, path: string): asserts file is FileRow {
  if (!file) throw noSuchFile(path);
  if (isDeleted(file))
    throw new SluiceError('path_not_found', `${path} is in the trash. restore_file brings it back.`);
}
