import {
  type Caller,
  type JsonObject,
  LIBRARY_TOOLS,
  listTree,
  namesIn,
  overlapOf,
  parseInput,
  readFile,
  searchFiles,
  SluiceError,
  Verdict,
} from '@sluice/contracts';
import { omitNulls } from '../calls/omit-nulls.ts';
import type { Decided, Source } from '../catalog/catalog.ts';
import type { Item } from '../catalog/offer.ts';
import { prefixesFor } from '../permissions/coverage.ts';
import { decide } from '../permissions/decide.ts';

/** These give the part of a folder that the caller may see. Any other tool needs all that its path names. */
const FILTERING = new Set([listTree.name, searchFiles.name]);

export interface LibraryInput extends JsonObject {
  path: string;
  to?: string;
}

/** One call of a library's tool, parsed. */
export interface LibraryCall {
  input: LibraryInput;
  readable: string[];
  /** The path that the verdict is about. */
  path: string;
}

/** Throws `invalid_input`. */
export function decideLibraryCall(caller: Caller, found: Decided, args: JsonObject = {}): Decided {
  const { slug } = found.source.entry;
  if ((args.library ?? slug) !== slug)
    throw new SluiceError('invalid_input', `library: Here it can only be "${slug}".`);
  const operation = LIBRARY_TOOLS.get(found.item.name)!;
  const input = parseInput(operation.input, { ...omitNulls(operation, args), library: slug });
  return decideAtPaths(caller, found, input as LibraryInput);
}

/** A move is decided at both of its ends, and the stricter verdict counts. */
export function decideAtPaths(caller: Caller, { source, item }: Decided, input: LibraryInput): Decided {
  const reading = item.definition.annotations as { readOnlyHint: boolean };
  const readable = prefixesOf(
    caller,
    source,
    reading.readOnlyHint ? item : source.offer.tools.byOwnName.get(readFile.name)!,
  );
  const start = (FILTERING.has(item.name) && overlapOf(readable, input.path)[0]) || input.path;
  const ends = [start, input.to ?? start].map((path) => ({
    path,
    ...decide(caller.grants, source.entry, { ...item, segments: namesIn(path) }),
  }));
  const strictness = ({ verdict }: { verdict: Verdict }): number => Verdict.options.indexOf(verdict);
  const { path, ...decision } = ends.sort((a, b) => strictness(b) - strictness(a))[0]!;
  return { source, item, ...decision, library: { input, readable, path } };
}

/** The same whether or not anything is at the path. */
export function refusalAtPath(caller: Caller, { source, item, library }: Decided): SluiceError {
  const prefixes = prefixesOf(caller, source, item);
  const open = prefixes.filter(
    (path) => decide(caller.grants, source.entry, { ...item, segments: namesIn(path) }).verdict !== 'hide',
  );
  const instead =
    open.length > 0 ? ` They allow it under ${open.join(', ')}.` : ' list_libraries shows them.';
  return new SluiceError('forbidden', `Your grants do not allow ${item.name} at ${library!.path}.${instead}`);
}

function prefixesOf({ grants }: Caller, { entry }: Source, item: Item): string[] {
  if (item.blockedBy !== undefined) return [];
  return prefixesFor(grants, entry, item)?.map((prefix) => `/${prefix}`) ?? ['/'];
}
