import { defineMessage } from '../core/message.ts';

export const pingLibrary = defineMessage<null>({ name: 'ping', service: 'library', from: ['gateway'] });

/** Whether it holds any file, in the trash or out of it. */
export const libraryHasFiles = defineMessage<{ libraryId: string }, boolean>({
  name: 'has_files',
  service: 'library',
  from: ['registry'],
});
