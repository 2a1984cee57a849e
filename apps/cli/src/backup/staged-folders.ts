import {
  appendFileSync,
  existsSync,
  mkdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { SluiceError } from '@sluice/contracts';
import type { FolderEntry } from './entries.ts';

/** Writes a backup's folders at `root`, which must not exist yet, and nowhere else. */
export class StagedFolders {
  readonly root: string;
  private lastFile = '';

  constructor(root: string) {
    this.root = join(realpathSync(dirname(root)), basename(root));
  }

  add(entry: FolderEntry): void {
    if (entry.type === 'data') return appendFileSync(this.lastFile, Buffer.from(entry.base64, 'base64'));
    const place = join(this.root, entry.path);
    const parent = dirname(place);
    if (entry.type === 'gone' && !existsSync(parent)) return;
    if (realpathSync(parent) !== parent)
      throw new SluiceError('invalid_input', `The backup would write ${entry.path} through a link.`);
    rmSync(place, { recursive: true, force: true });
    this.lastFile = entry.type === 'file' ? place : '';
    if (entry.type === 'folder') mkdirSync(place, { mode: 0o700 });
    if (entry.type === 'link') symlinkSync(entry.target, place);
    if (entry.type === 'file')
      writeFileSync(place, '', { flag: 'wx', mode: entry.isExecutable ? 0o700 : 0o600 });
  }
}
