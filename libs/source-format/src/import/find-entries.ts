import { statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { describeNote } from '@sluice/contracts';
import { CONFIG_FILE, readConfig } from '../config-file.ts';
import { decodeText } from '../decode-text.ts';
import { assertWithinSize, FileError } from '../file-error.ts';
import { readPlainFile } from '../folder/read-inside.ts';
import { readSourceFolder, type SourceFolder } from '../folder/source-folder.ts';
import { readDocument } from './clients/read-document.ts';
import { readServer } from './clients/read-server.ts';
import { type ListedServer, listServers } from './clients/server-lists.ts';
import { foldKeys } from './clients/tables.ts';
import { findFolders } from './find-folders.ts';
import type { Entry, Reading } from './findings.ts';

const MAX_ENTRIES = 1000;
/** Claude Code keeps its history and caches in the same file as its servers. */
const STATE_FILE = /^\.claude\.json/;
const MAX_STATE_BYTES = 32 * 1024 * 1024;

/** The servers of a client's file, or the source folders at or under `path`. Throws `FileError`. */
export async function findEntries(path: string, maxBytes: number, warnings: string[]): Promise<Entry[]> {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new FileError(path, null, 'There is no such file or folder.');
  const entries = stats.isDirectory()
    ? findFolders(path, warnings).map((folder) => folderEntry(folder, maxBytes))
    : await inFile(path, maxBytes, warnings);
  return withinLimit(entries, path);
}

/** The same for a file's text alone. `name` only labels it: nothing is read from disk. Throws `FileError`. */
export function entriesIn(text: string, name: string, maxBytes: number, warnings: string[]): Entry[] {
  const bytes = Buffer.from(text);
  assertWithinSize(name, bytes.length, limitFor(name, maxBytes));
  const document = readDocument(decodeText(bytes, name), name, warnings);
  if (!isSourceConfig(document)) return withinLimit(serverEntries(listServers(document), name), name);
  const { slug, name: title, provider } = foldKeys(document);
  const own = [slug, title, provider].find((value) => typeof value === 'string');
  return [{ name: own ?? 'source', read: () => readingOf(readConfig(text, name)) }];
}

function withinLimit(entries: Entry[], path: string): Entry[] {
  if (entries.length <= MAX_ENTRIES) return entries;
  throw new FileError(
    path,
    null,
    `It holds ${entries.length} sources, and one import takes up to ${MAX_ENTRIES}.`,
  );
}

function limitFor(file: string, maxBytes: number): number {
  return STATE_FILE.test(basename(file)) ? Math.max(maxBytes, MAX_STATE_BYTES) : maxBytes;
}

async function inFile(file: string, maxBytes: number, warnings: string[]): Promise<Entry[]> {
  const text = decodeText(await readPlainFile(file, file, limitFor(file, maxBytes)), file);
  const document = readDocument(text, file, warnings);
  if (isSourceConfig(document)) {
    const folder = dirname(resolve(file));
    if (basename(file) === CONFIG_FILE) return [folderEntry(folder, maxBytes)];
    const read = (): Reading => readingOf(readConfig(text, file));
    return [{ name: basename(folder), read }];
  }
  return serverEntries(listServers(document, file), file);
}

function isSourceConfig(document: unknown): boolean {
  const { type, mcpservers } = foldKeys(document);
  return typeof type === 'string' && /^(mcp|api|local|library)$/i.test(type) && !mcpservers;
}

function serverEntries(servers: ListedServer[] | undefined, file: string): Entry[] {
  if (!servers) {
    const cause = 'It lists no servers: it has no mcpServers, servers, mcp_servers or context_servers.';
    throw new FileError(file, null, cause);
  }
  return servers.map((server) => ({
    name: server.name,
    qualifier: server.project,
    read: () => readServer(server),
  }));
}

function folderEntry(folder: string, maxBytes: number): Entry {
  const read = async (): Promise<Reading> => {
    try {
      return readingOf(await readSourceFolder(folder, maxBytes));
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      throw new FileError(join(folder, error.note.file), error.note.line, error.note.cause);
    }
  };
  return { name: basename(folder), qualifier: basename(dirname(folder)), read };
}

function readingOf(found: Omit<SourceFolder, 'name'>): Reading {
  const { config, enabled, rules, guide, icon, warnings } = found;
  return { config, enabled, rules, guide, icon, notes: warnings.map(describeNote) };
}
