import { type Caller, LIBRARY_TOOLS, SluiceError } from '@sluice/contracts';
import type { Call } from '../calls/call.ts';
import type { Catalog, Decided, Source } from '../catalog/catalog.ts';

/** The libraries in which the caller may use some tool. */
export function librariesOf(caller: Caller, catalog: Catalog): Source[] {
  return catalog.libraries.filter(({ entry }) => catalog.list(caller, 'tools', entry.slug).length > 0);
}

/** A library's tools go by their own names at `/mcp`, where an argument says which library is meant. */
export function namesLibraryTool({ name, slug }: Call): boolean {
  return slug === undefined && LIBRARY_TOOLS.has(name);
}

/** A caller with one library need not name it. */
export function findLibraryTool(
  caller: Caller,
  catalog: Catalog,
  name: string,
  library: unknown,
): Decided | undefined {
  const meant =
    library === undefined || library === null
      ? librariesOf(caller, catalog)
      : catalog.libraries.filter(({ entry }) => entry.slug === library);
  return meant.length === 1 ? catalog.find(caller, 'tools', name, meant[0]!.entry.slug) : undefined;
}

/** Why `findLibraryTool` gave nothing to use. A hidden library answers exactly as one that does not exist. */
export function whyNotOffered(caller: Caller, catalog: Catalog, name: string, library: unknown): SluiceError {
  const slugs = librariesOf(caller, catalog).map(({ entry }) => entry.slug);
  const yours = slugs.length > 0 ? `Yours: ${slugs.join(', ')}.` : 'You have none.';
  if (typeof library !== 'string')
    return new SluiceError('invalid_input', `library: Name a library. ${yours}`);
  if (slugs.includes(library))
    return new SluiceError('forbidden', `You may not use ${name} in "${library}".`);
  if (catalog.grantedTo(caller, library).some(({ entry }) => entry.type === 'library' && !entry.enabled)) {
    const cause = `The library "${library}" is disabled. An admin can run: sluice source enable ${library}`;
    return new SluiceError('source_disabled', cause);
  }
  const shown = JSON.stringify(library.slice(0, 200));
  return new SluiceError('source_not_found', `No library ${shown} is available to you. ${yours}`);
}
