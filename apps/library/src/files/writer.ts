import { Injectable } from '@nestjs/common';
import {
  type FileVersion,
  type importFiles,
  type InputOf,
  joinPaths,
  type OutputOf,
  SluiceError,
  type writeFile,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Jobs } from '../jobs/jobs.ts';
import { appendTo } from '../markdown/line-endings.ts';
import { Bases, mayRead } from './bases.ts';
import { Commits, type Draft } from './commits.ts';
import { isDeleted, loadFile, type StoredFile, viewOf } from './file.store.ts';
import { assertPresent } from './missing.ts';

/** Gives files new text. A write to a deleted file's path goes on with that file's history. */
@Injectable()
export class Writer {
  constructor(
    private readonly database: Database,
    private readonly bases: Bases,
    private readonly commits: Commits,
    private readonly jobs: Jobs,
  ) {}

  async write(invocation: InputOf<typeof writeFile>): Promise<FileVersion> {
    const [saved] = await this.commits.commit(invocation, invocation.input.path, async () => [
      await this.draft(invocation, await this.bases.find(invocation)),
    ]);
    return viewOf(saved!);
  }

  async import(invocation: InputOf<typeof importFiles>): Promise<OutputOf<typeof importFiles>> {
    const { libraryId, input } = invocation;
    let created = 0;
    const saved = await this.commits.commit(invocation, input.path, async () => {
      const drafts: Draft[] = [];
      for (const { path: within, content: text } of input.files) {
        const path = joinPaths(input.path, within);
        const base = await this.database.read((manager) => loadFile(manager, libraryId, path));
        if (!isPresent(base) || base.text !== text) drafts.push({ base, path, text, change: 'import' });
      }
      created = drafts.filter(({ base }) => !isPresent(base)).length;
      return drafts;
    });
    return { created, updated: saved.length - created, unchanged: input.files.length - saved.length };
  }

  private async draft(invocation: InputOf<typeof writeFile>, base: StoredFile | undefined): Promise<Draft> {
    const { path, content, section, mode, append } = invocation.input;
    const isAppend = append ?? mode === 'append';
    const change = isAppend ? 'append' : 'write';
    if (section === undefined) {
      if (!isPresent(base)) return { base, path, text: content, change: 'create' };
      return { base, path, text: isAppend ? appendTo(base.text, content) : content, change };
    }
    assertPresent(base?.file, path);
    try {
      return {
        base,
        path,
        change,
        ...(await this.jobs.run('editSection', base.text, { section, content, isAppend })),
      };
    } catch (error) {
      if ((error as SluiceError).code !== 'section_not_found' || mayRead(invocation)) throw error;
      throw new SluiceError('section_not_found', `${path} has no such section, or several.`);
    }
  }
}

function isPresent(base: StoredFile | undefined): base is StoredFile {
  return !!base && !isDeleted(base.file);
}
