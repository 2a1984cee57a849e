import { type FileVersion, type HistoryEntry, isMarkdownName } from '@sluice/contracts';
import type { EntityManager } from 'typeorm';

export interface VersionRow extends Omit<HistoryEntry, 'provenance'> {
  /** Rises across all libraries, so no caller sees it. */
  id: number;
  /** The file's id, which stays through moves. */
  file: number;
}

/** A file, as its latest version. */
export type FileRow = VersionRow;

export interface StoredFile {
  file: FileRow;
  text: string;
  /** Of the text's terms, if it is long. */
  counts: string | null;
}

/** Paths from `from` on and before `before`, in the order of their bytes. */
interface Range {
  from: string;
  before: string;
}

export const COLUMNS = (): string =>
  'v.id, v.file, v.path, v.version, v.change, v.section, v.bytes, v.agent, v.owner, v.time';

/** A file, or all that is in a folder. No character of a path comes before the space, and `0` follows the slash. */
export function rangeOf(path: string): Range {
  if (isMarkdownName(path)) return { from: path, before: `${path} ` };
  const folder = path === '/' ? '' : path;
  return { from: `${folder}/`, before: `${folder}0` };
}

export function isDeleted({ change }: FileRow): boolean {
  return change === 'delete';
}

/** Only the trash can hold several files with one path. The last to be deleted comes last. */
export function findFiles(
  manager: EntityManager,
  libraryId: string,
  { from, before, deleted = false }: Range & { deleted?: boolean },
  limit: number,
): Promise<FileRow[]> {
  return manager.sql`
    SELECT ${COLUMNS} FROM library_files f JOIN library_versions v ON v.id = f.latest
    WHERE f.library = ${libraryId} AND f.deleted = ${Number(deleted)} AND f.path >= ${from} AND f.path < ${before}
    ORDER BY f.path, f.latest LIMIT ${limit}`;
}

/** The file at a path or, if there is none, the last one that was deleted there. */
export async function findFile(
  manager: EntityManager,
  libraryId: string,
  path: string,
): Promise<FileRow | undefined> {
  const [file] = await manager.sql<FileRow[]>`
    SELECT ${COLUMNS} FROM library_files f JOIN library_versions v ON v.id = f.latest
    WHERE f.library = ${libraryId} AND f.deleted IN (0, 1) AND f.path = ${path}
    ORDER BY f.deleted, f.latest DESC LIMIT 1`;
  return file;
}

export async function loadFile(
  manager: EntityManager,
  libraryId: string,
  path: string,
): Promise<StoredFile | undefined> {
  const file = await findFile(manager, libraryId, path);
  if (!file) return undefined;
  const [{ text, counts }] = await manager.sql<[Omit<StoredFile, 'file'>]>`
    SELECT text, counts FROM library_texts WHERE file = ${file.file}`;
  return { file, text, counts };
}

/** The file whose latest version this is, unless it has changed meanwhile. */
export async function findByVersionId(
  manager: EntityManager,
  libraryId: string,
  id: number,
): Promise<FileRow | undefined> {
  const [file] = await manager.sql<FileRow[]>`
    SELECT ${COLUMNS} FROM library_versions v JOIN library_files f ON f.id = v.file
    WHERE v.id = ${id} AND f.latest = v.id AND v.library = ${libraryId}`;
  return file;
}

export async function textOf(manager: EntityManager, { file }: Pick<FileRow, 'file'>): Promise<string> {
  const [{ text }] = await manager.sql<
    [{ text: string }]
  >`SELECT text FROM library_texts WHERE file = ${file}`;
  return text;
}

export async function hasFiles(manager: EntityManager, libraryId: string): Promise<boolean> {
  const rows = await manager.sql<
    unknown[]
  >`SELECT id FROM library_files WHERE library = ${libraryId} LIMIT 1`;
  return rows.length > 0;
}

export async function eraseFile(manager: EntityManager, { file }: FileRow): Promise<void> {
  await manager.sql`DELETE FROM library_versions WHERE file = ${file}`;
  await manager.sql`DELETE FROM library_texts WHERE file = ${file}`;
  await manager.sql`DELETE FROM library_files WHERE id = ${file}`;
}

export function provenanceOf({ agent, owner, time }: Pick<VersionRow, 'agent' | 'owner' | 'time'>): string {
  return `${agent === null ? owner : `${agent} (agent of ${owner})`} at ${time}`;
}

export function viewOf(row: VersionRow): FileVersion {
  const { path, version, change, bytes, agent, owner, time } = row;
  return { path, version, change, bytes, agent, owner, time, provenance: provenanceOf(row) };
}
