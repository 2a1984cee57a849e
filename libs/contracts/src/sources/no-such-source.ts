import { SluiceError } from '../core/errors.ts';

export function noSuchSource(slug: string): SluiceError {
  return new SluiceError('source_not_found', `There is no source "${slug}". See: sluice source list`);
}

/** For a caller who must not learn whether the source exists. */
export function sourceNotAvailable(slug: string): SluiceError {
  return new SluiceError(
    'source_not_found',
    `No source "${slug}" is available to you. list_sources shows what is.`,
  );
}
