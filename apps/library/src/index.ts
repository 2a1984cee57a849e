import { Controller, Module } from '@nestjs/common';
import { Handles, messageService, type StartService } from '@sluice/bus';
import { pingLibrary } from '@sluice/contracts';

@Controller()
class LibraryController {
  @Handles(pingLibrary)
  async ping(): Promise<null> {
    return null;
  }
}

@Module({ controllers: [LibraryController] })
class LibraryModule {}

export const start: StartService = messageService(LibraryModule);
