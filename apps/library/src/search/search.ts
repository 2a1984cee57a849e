import { Injectable } from '@nestjs/common';
import {
  type InputOf,
  isWithin,
  overlapOf,
  type Page,
  type searchFiles,
  type SearchHit,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import type { EntityManager } from 'typeorm';
import { numberIn } from '../files/cursors.ts';
import { findByVersionId, textOf } from '../files/file.store.ts';
import { Jobs } from '../jobs/jobs.ts';
import { parseQuery, type Query } from './query.ts';
import { findInIndex } from './search-index.ts';
import { placeTermOf, SPLIT, stressed, titled, UNSEQUENCED } from './terms.ts';

/** What one call reads at most. It then gives a short page. */
const MAX_FILES_READ = 1000;
const MAX_BYTES_READ = 32 * 1024 * 1024;
const MAX_SPLIT_ROWS = 100_000;

@Injectable()
export class Search {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
  ) {}

  async search({ libraryId, readable, input }: InputOf<typeof searchFiles>): Promise<Page<SearchHit>> {
    const query = parseQuery(input.query);
    const paths = overlapOf(readable, input.path);
    if (query.terms.length === 0 || paths.length === 0) return { items: [] };
    const places = paths.map((path) => placeTermOf(libraryId, path));
    const skipped = numberIn(input.cursor) ?? 0;
    // The index knows only which word follows which, so it may give a file that lacks a phrase.
    const mayRead = query.phrases.some(({ length }) => length > 1) ? MAX_FILES_READ : input.limit;
    const ranked = await this.database.read((manager) => rank(manager, query, places, skipped + mayRead + 1));

    const items: SearchHit[] = [];
    let next = skipped;
    let bytes = 0;
    for (const versionId of ranked.slice(skipped, skipped + mayRead)) {
      if (items.length === input.limit || bytes > MAX_BYTES_READ) break;
      next++;
      const found = await this.database.read(async (manager) => {
        const file = await findByVersionId(manager, libraryId, versionId);
        return file && { file, text: await textOf(manager, file) };
      });
      if (!found || !paths.some((path) => isWithin(found.file.path, path))) continue;
      const { path, version } = found.file;
      bytes += found.file.bytes;
      const snippet = await this.jobs.run('snippetOf', found.text, path, query);
      if (snippet !== undefined) items.push({ path, version, snippet });
    }
    return { items, nextCursor: next < ranked.length ? String(next) : undefined };
  }
}

/** A file's rank rests on that file alone: all words in its titles, then all stressed, then the rest. */
async function rank(
  manager: EntityManager,
  { terms, sequences }: Query,
  places: string[],
  count: number,
): Promise<number[]> {
  const ranked = new Set<number>();
  const choices = [places, ...sequences.map((sequence) => [sequence, UNSEQUENCED])];
  for (const tier of [terms.map(titled), terms.map(stressed), terms]) {
    for (const id of await findInIndex(manager, tier, choices, count)) ranked.add(id);
    if (ranked.size >= count) return [...ranked];
  }
  // In a file of several rows, each term may be in another.
  let split: number[] | undefined;
  for (const term of terms) {
    const having = new Set(await findInIndex(manager, [SPLIT, term], [places], MAX_SPLIT_ROWS));
    split = (split ?? [...having]).filter((id) => having.has(id));
    if (split.length === 0) break;
  }
  return [...new Set([...ranked, ...split!])];
}
