import { structuredPatch } from 'diff';

const MAX_EDITED_LINES = 200;
const MAX_LENGTH = 2000;

/** The start of a unified diff, or undefined if the texts have too little in common for one to help. */
export function describeDifference(before: string, after: string): string | undefined {
  const patch = structuredPatch('', '', before, after, '', '', {
    context: 1,
    maxEditLength: MAX_EDITED_LINES,
  });
  const diff = patch?.hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart} @@`, ...lines]).join('\n');
  return diff && diff.length > MAX_LENGTH ? `${diff.slice(0, MAX_LENGTH).toWellFormed()}…` : diff;
}
