import { defineMigration, type Schema } from '@sluice/database';
import { rebuildIndex } from '../search/rebuild-index.ts';
import { createIndex } from '../search/search-index.ts';

const createLibraries = defineMigration('CreateLibraries1798848000000', async (runner) => {
  // A folder is a range of paths, which holds only in the order of their bytes.
  const path = runner.dataSource.options.type === 'postgres' ? 'text COLLATE "C"' : 'text';
  for (const statement of [
    `CREATE TABLE library_files (
      id integer PRIMARY KEY, library text NOT NULL, path ${path} NOT NULL,
      deleted integer NOT NULL, latest bigint NOT NULL)`,
    'CREATE INDEX library_files_by_path ON library_files (library, deleted, path, latest)',
    'CREATE TABLE library_texts (file integer PRIMARY KEY, counts text, text text NOT NULL)',
    // SQLite keys a row by an `integer`, of 64 bits, and needs a second index for any other type.
    `CREATE TABLE library_versions (
      id integer PRIMARY KEY, file integer NOT NULL, library text NOT NULL, path ${path} NOT NULL,
      version integer NOT NULL, change text NOT NULL, section text, bytes integer NOT NULL,
      agent text, owner text NOT NULL, time text NOT NULL,
      kept_start integer, kept_end integer, replaced text)`,
    'CREATE UNIQUE INDEX library_versions_by_file ON library_versions (file, version)',
    'CREATE INDEX library_versions_by_path ON library_versions (library, path, version)',
  ])
    await runner.query(statement);
  await createIndex(runner);
});

export const schema: Schema = {
  name: 'library',
  entities: [],
  migrations: [createLibraries],
  derived: { tables: ['library_terms'], rebuild: rebuildIndex },
};
