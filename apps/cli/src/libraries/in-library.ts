import type { Command } from 'commander';
import { slug, wholeNumber } from '../input/values.ts';

export const versionNumber: (text: string) => number = wholeNumber(0, 2 ** 31 - 1);

/** Adds a command whose first argument names a library. */
export function inLibrary(group: Command, name: string, description: string): Command {
  return group.command(name).description(description).argument('<library>', "the library's slug", slug);
}
