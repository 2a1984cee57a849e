import { isDetail, type SourceOutcome } from '@sluice/contracts';
import type { Command } from 'commander';
import { print, warn } from '../output/print.ts';
import { done } from '../output/style.ts';
import { NO_NOTE, type RulesNote } from '../permissions/source-reports.ts';
import { describeTest, isConnected } from './describe-source.ts';

/** Reports a change that stands even though its test failed. */
export function printSaved(
  command: Command,
  verb: string,
  source: SourceOutcome,
  note: RulesNote = NO_NOTE,
): void {
  const { slug, enabled, review } = source;
  print(command, { ...source, ...note.json }, () => [
    done(`${verb} ${slug}.`),
    ...describeTest(source),
    ...note.lines,
  ]);
  if (isConnected(source) || !enabled || review === 'trust') return;
  if (isDetail(source) && source.diagnosis?.nextStep.startsWith('Sign in'))
    return warn(`${slug} is saved, and needs a sign-in.`);
  warn(
    `${slug} is saved, but its test failed. Test it again with: sluice ${source.type === 'mcp' ? 'mcp doctor' : 'source test'} ${slug}`,
  );
}

export function printAdded(command: Command, source: SourceOutcome, note?: RulesNote): void {
  printSaved(command, source.review === 'trust' ? 'Proposed' : 'Added', source, note);
}
