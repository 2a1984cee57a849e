import { Controller } from '@nestjs/common';
import { Handles } from '@sluice/bus';
import {
  deleteFile,
  exportFiles,
  fileHistory,
  importFiles,
  type InputOf,
  libraryHasFiles,
  listTree,
  moveFile,
  type OutputOf,
  pingLibrary,
  purgeFile,
  readFile,
  restoreFile,
  searchFiles,
  writeFile,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { hasFiles } from './files/file.store.ts';
import { Organizer } from './files/organizer.ts';
import { Reader } from './files/reader.ts';
import { Trash } from './files/trash.ts';
import { Writer } from './files/writer.ts';
import { Search } from './search/search.ts';

@Controller()
export class LibraryController {
  constructor(
    private readonly database: Database,
    private readonly reader: Reader,
    private readonly searches: Search,
    private readonly writer: Writer,
    private readonly organizer: Organizer,
    private readonly trash: Trash,
  ) {}

  @Handles(listTree)
  tree(invocation: InputOf<typeof listTree>): Promise<OutputOf<typeof listTree>> {
    return this.reader.tree(invocation);
  }

  @Handles(readFile)
  read(invocation: InputOf<typeof readFile>): Promise<OutputOf<typeof readFile>> {
    return this.reader.read(invocation);
  }

  @Handles(fileHistory)
  history(invocation: InputOf<typeof fileHistory>): Promise<OutputOf<typeof fileHistory>> {
    return this.reader.history(invocation);
  }

  @Handles(exportFiles)
  export(invocation: InputOf<typeof exportFiles>): Promise<OutputOf<typeof exportFiles>> {
    return this.reader.export(invocation);
  }

  @Handles(searchFiles)
  search(invocation: InputOf<typeof searchFiles>): Promise<OutputOf<typeof searchFiles>> {
    return this.searches.search(invocation);
  }

  @Handles(writeFile)
  write(invocation: InputOf<typeof writeFile>): Promise<OutputOf<typeof writeFile>> {
    return this.writer.write(invocation);
  }

  @Handles(importFiles)
  import(invocation: InputOf<typeof importFiles>): Promise<OutputOf<typeof importFiles>> {
    return this.writer.import(invocation);
  }

  @Handles(moveFile)
  move(invocation: InputOf<typeof moveFile>): Promise<OutputOf<typeof moveFile>> {
    return this.organizer.move(invocation);
  }

  @Handles(deleteFile)
  delete(invocation: InputOf<typeof deleteFile>): Promise<OutputOf<typeof deleteFile>> {
    return this.organizer.delete(invocation);
  }

  @Handles(restoreFile)
  restore(invocation: InputOf<typeof restoreFile>): Promise<OutputOf<typeof restoreFile>> {
    return this.organizer.restore(invocation);
  }

  @Handles(purgeFile)
  purge(invocation: InputOf<typeof purgeFile>): Promise<OutputOf<typeof purgeFile>> {
    return this.trash.purge(invocation);
  }

  @Handles(libraryHasFiles)
  hasFiles({ libraryId }: InputOf<typeof libraryHasFiles>): Promise<boolean> {
    return this.database.read((manager) => hasFiles(manager, libraryId));
  }

  @Handles(pingLibrary)
  ping(): void {}
}
