import { Module } from '@nestjs/common';
import { messageService, replicaCheck, type StartService } from '@sluice/bus';
import { provideDatabase } from '@sluice/database';
import { Bases } from './files/bases.ts';
import { Commits } from './files/commits.ts';
import { Organizer } from './files/organizer.ts';
import { Reader } from './files/reader.ts';
import { Trash } from './files/trash.ts';
import { Writer } from './files/writer.ts';
import { Jobs } from './jobs/jobs.ts';
import { LibraryController } from './library.controller.ts';
import { Search } from './search/search.ts';
import { schema } from './storage/schema.ts';

@Module({
  imports: [replicaCheck('library')],
  controllers: [LibraryController],
  providers: [provideDatabase(schema), Jobs, Reader, Search, Bases, Commits, Writer, Organizer, Trash],
})
class LibraryModule {}

export const start: StartService = messageService(LibraryModule);
