import * as z from 'zod';
import { Slug } from '../core/names.ts';
import { defineOperation, type Invocation, type Operation } from '../core/operation.ts';

/** What the library service receives, once the gateway has decided on the call. */
export interface LibraryInvocation<Input> extends Pick<Invocation<Input>, 'caller' | 'input'> {
  /** The id of the library's source. */
  libraryId: string;
  /** The paths, in normal form, under which the caller may read. */
  readable: string[];
}

export type LibraryOperation<
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodType = z.ZodType,
> = Operation<Input, Output, LibraryInvocation<z.output<Input>>>;

export const InLibrary = z.strictObject({ library: Slug });

/** A folder may hold very many files. */
const TIMEOUT_MS = 600_000;

export function defineLibraryOperation<Input extends z.ZodObject, Output extends z.ZodType>(
  declaration: Omit<Parameters<typeof defineOperation<Input, Output>>[0], 'service'>,
): LibraryOperation<Input, Output> {
  const { types: _types, ...operation } = defineOperation({
    ...declaration,
    service: 'library',
    errors: ['source_not_found', 'source_disabled', ...declaration.errors],
    timeoutMs: TIMEOUT_MS,
  });
  return operation;
}
