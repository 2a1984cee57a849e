import * as z from 'zod';
import type { ErrorCode } from '../core/errors.ts';
import { Flag } from '../core/flag.ts';
import { defineOperation } from '../core/operation.ts';
import { PageRequest, pageSchema } from '../core/paging.ts';
import { checkTogether } from './check-together.ts';
import { defineLibraryOperation, InLibrary } from './define-library-operation.ts';
import { Content, Cursor, IfVersion, Section, Version, wholeFrom } from './library-inputs.ts';
import { FilePath, FolderPath, isMarkdownName, LibraryPath } from './library-path.ts';
import {
  Changed,
  FileContent,
  FileVersion,
  HistoryEntry,
  LibraryView,
  SearchHit,
  TreeEntry,
} from './library-views.ts';

export const MAX_FILES_PER_IMPORT = 200;

const WRITE_ERRORS: ErrorCode[] = [
  'approval_required',
  'approval_denied',
  'path_not_found',
  'version_conflict',
];

export const listLibraries = defineOperation({
  name: 'list_libraries',
  summary: 'List the Markdown libraries that you may use, with your paths and role in each.',
  service: 'gateway',
  http: 'GET /workspaces/:workspace/libraries',
  access: 'agent',
  input: PageRequest,
  output: pageSchema(LibraryView),
  errors: [],
});

export const listTree = defineLibraryOperation({
  name: 'list_tree',
  summary: "List a library's files under a path, with who wrote each last.",
  http: 'GET /workspaces/:workspace/libraries/:library/tree',
  access: 'agent',
  input: InLibrary.extend({
    path: LibraryPath.default('/'),
    depth: wholeFrom(1, 1000).optional().describe('Stop at folders this deep. Default: every file.'),
    deleted: Flag.optional().describe('List the trash.'),
    cursor: Cursor.optional(),
    limit: PageRequest.shape.limit,
  }),
  output: pageSchema(TreeEntry),
  errors: [],
});

export const searchFiles = defineLibraryOperation({
  name: 'search_files',
  summary: "Search a library's text and paths. Returns the best files, with snippets.",
  http: 'GET /workspaces/:workspace/libraries/:library/search',
  access: 'agent',
  input: InLibrary.extend({
    query: z.string().min(1).max(1000).describe('Words that must all occur, or a "quoted phrase".'),
    path: LibraryPath.default('/'),
    cursor: Cursor.optional(),
    limit: wholeFrom(1, 1000).default(20),
  }),
  output: pageSchema(SearchHit),
  errors: [],
});

export const fileHistory = defineLibraryOperation({
  name: 'file_history',
  summary: "List a library file's versions, newest first, with who wrote each and when.",
  http: 'GET /workspaces/:workspace/libraries/:library/history',
  access: 'agent',
  input: InLibrary.extend({ path: FilePath, cursor: Cursor.optional(), limit: PageRequest.shape.limit }),
  output: pageSchema(HistoryEntry),
  errors: ['path_not_found'],
});

export const readFile = defineLibraryOperation({
  name: 'read_file',
  summary: 'Read a library file, one section of it, or its outline.',
  http: 'GET /workspaces/:workspace/libraries/:library/file',
  access: 'agent',
  input: InLibrary.extend({
    path: FilePath,
    section: Section.optional(),
    outline: Flag.optional().describe('List its sections in place of its text.'),
    version: Version.optional().describe('An earlier version, also of a deleted file.'),
  }),
  output: FileContent,
  errors: ['path_not_found', 'version_not_found', 'section_not_found', 'unreadable_file'],
});

export const writeFile = defineLibraryOperation({
  name: 'write_file',
  summary:
    'Create, replace or append to a library file or one section. A section keeps its heading unless content starts with one of its level.',
  http: 'PUT /workspaces/:workspace/libraries/:library/file',
  access: 'agent',
  input: InLibrary.extend({
    path: FilePath.describe('Such as /team/notes.md'),
    content: Content,
    section: Section.optional(),
    mode: z.enum(['replace', 'append']).optional().describe('Default: replace.'),
    append: z.boolean().optional().describe('The same as mode "append".'),
    ifVersion: IfVersion.optional().describe(
      'Refuse unless the file is at this version. 0: unless it is new.',
    ),
  }).superRefine(checkTogether),
  output: FileVersion,
  errors: [...WRITE_ERRORS, 'section_not_found', 'file_too_large', 'unreadable_file'],
});

export const moveFile = defineLibraryOperation({
  name: 'move_file',
  summary: 'Move or rename a library file or folder, with its history. It never overwrites.',
  http: 'POST /workspaces/:workspace/libraries/:library/move',
  access: 'agent',
  input: InLibrary.extend({
    path: LibraryPath,
    to: LibraryPath.describe('The whole new path.'),
    ifVersion: IfVersion.optional(),
  }).superRefine(checkTogether),
  output: Changed,
  errors: [...WRITE_ERRORS, 'file_exists'],
});

export const deleteFile = defineLibraryOperation({
  name: 'delete_file',
  summary: 'Put a library file or folder in the trash. restore_file brings it back.',
  http: 'DELETE /workspaces/:workspace/libraries/:library/file',
  access: 'agent',
  input: InLibrary.extend({
    path: LibraryPath,
    recursive: Flag.optional().describe('Needed for a folder.'),
    ifVersion: IfVersion.optional(),
  })
    .superRefine(checkTogether)
    .refine(
      ({ path, recursive }) => isMarkdownName(path) || recursive,
      "path: A file's path ends in .md. To delete a whole folder, add recursive: true",
    ),
  output: Changed,
  errors: WRITE_ERRORS,
});

export const restoreFile = defineLibraryOperation({
  name: 'restore_file',
  summary: "Bring a library file or folder back from the trash, or make a file's earlier version the latest.",
  http: 'POST /workspaces/:workspace/libraries/:library/restore',
  access: 'agent',
  input: InLibrary.extend({
    path: LibraryPath,
    version: Version.optional(),
    ifVersion: IfVersion.optional(),
  }).superRefine(checkTogether),
  output: Changed,
  errors: [...WRITE_ERRORS, 'version_not_found', 'file_exists'],
});

export const purgeFile = defineLibraryOperation({
  name: 'purge_file',
  summary:
    "Erase a file in a library's trash, or all the trash under a folder, with every version. It cannot be undone.",
  http: 'DELETE /workspaces/:workspace/libraries/:library/trash',
  access: 'member',
  needsSignIn: true,
  input: InLibrary.extend({ path: LibraryPath }),
  output: z.object({ path: z.string(), files: z.int() }),
  errors: ['path_not_found'],
  page: ({ library }, workspace) => `/w/${workspace}/libraries/${library}`,
  about: ({ library }) => ({ source: library }),
});

export const importFiles = defineLibraryOperation({
  name: 'import_files',
  summary:
    'Write many files into a folder of a library, all or none. A file that differs gets a new version.',
  http: 'POST /workspaces/:workspace/libraries/:library/files',
  access: 'member',
  input: InLibrary.extend({
    path: FolderPath.default('/'),
    files: z
      .array(z.strictObject({ path: FilePath.describe('Within that folder.'), content: Content }))
      .max(MAX_FILES_PER_IMPORT),
  }).superRefine(checkTogether),
  output: z.object({ created: z.int(), updated: z.int(), unchanged: z.int() }),
  errors: ['file_too_large'],
  about: ({ library }) => ({ source: library }),
});

export const exportFiles = defineLibraryOperation({
  name: 'export_files',
  summary: 'Read the files under a folder of a library. A page of large files is short.',
  http: 'GET /workspaces/:workspace/libraries/:library/files',
  access: 'member',
  input: InLibrary.extend({
    path: FolderPath.default('/'),
    cursor: Cursor.optional(),
    limit: PageRequest.shape.limit,
  }),
  output: pageSchema(FileVersion.extend({ content: z.string() })),
  errors: [],
});
