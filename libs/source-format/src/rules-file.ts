import { type FileNote, Rules, SluiceError } from '@sluice/contracts';
import { checkRules } from '@sluice/permissions';
import { JsonFile } from './json/json-file.ts';
import { LenientReader } from './json/lenient-reader.ts';
import { rewrite, writeNew } from './json/rewrite.ts';

export const RULES_FILE = 'permissions.json';

interface RulesReading {
  rules: Rules;
  warnings: FileNote[];
}

/** Throws `FileError`: a file with any fault yields no rules at all. */
export function readRules(text: string, name: string = RULES_FILE): RulesReading {
  const file = new JsonFile(text, name);
  const rules = new LenientReader(file, {
    onNearMiss(value, key, meant) {
      // As an unknown key it would block nothing.
      if (/^(blocked|only)/.test(meant)) throw file.errorAt(value, `The key "${key}" is spelt "${meant}".`);
    },
  }).parse(Rules);
  try {
    checkRules(rules);
  } catch (error) {
    if (!(error instanceof SluiceError)) throw error;
    const [, key, index] = /^(?:The key ")?(\w+)(?:"|\.(\d+))/.exec(error.message) ?? [];
    throw file.errorAt(key ? file.nearest([key, Number(index)]) : undefined, error.message);
  }
  return { rules, warnings: file.warnings };
}

/** The text of `permissions.json`. Given the `present` text, it changes only what differs. */
export function writeRules(rules: Rules, present?: string): string {
  return present === undefined ? writeNew(rules) : rewrite(present, readRules(present).rules, rules);
}
