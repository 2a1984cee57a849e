import { isDeepStrictEqual } from 'node:util';
import { blanksOf, secretNamesOf, type SourceConfig } from '@sluice/contracts';
import { checkRules } from '@sluice/permissions';
import { prepareImport } from '../secrets/prepare-import.ts';
import { entriesIn, findEntries } from './find-entries.ts';
import { type Entry, type Reading, type Skipped, skippedFor } from './findings.ts';
import { distinctSlugs } from './slugs.ts';
import { withoutUnnamedKeys } from './unnamed-keys.ts';

const UNNAMED_KEY =
  'What stands at "…" looks like a key, but no name says so, and it is saved as it is. To keep it in the vault, write ${secret:NAME} there before you import.';

export interface Planned extends Reading {
  slug: string;
  /** As it would be stored, with references in place of its credentials. */
  stored: SourceConfig;
  missingSecrets: string[];
}

interface Plan {
  sources: Planned[];
  skipped: Skipped[];
  /** About the file or tree as a whole. */
  warnings: string[];
}

/** Reads `path` and makes the checks that the server would. It only reads, and contacts nobody. */
export async function planImport(path: string, maxBytes: number): Promise<Plan> {
  const warnings: string[] = [];
  return planOf(await findEntries(path, maxBytes, warnings), warnings);
}

/** The same for the text of a file called `name`. */
export function planTextImport(text: string, name: string, maxBytes: number): Promise<Plan> {
  const warnings: string[] = [];
  return planOf(entriesIn(text, name, maxBytes, warnings), warnings);
}

/** What a person is shown of a planned source. It holds no credential. */
export function previewOf({ stored, notes }: Planned): { config: SourceConfig; notes: string[] } {
  const config = withoutUnnamedKeys(stored);
  return { config, notes: isDeepStrictEqual(config, stored) ? notes : [...notes, UNNAMED_KEY] };
}

async function planOf(entries: Entry[], warnings: string[]): Promise<Plan> {
  const plan: Plan = { sources: [], skipped: [], warnings };
  // Before any is skipped, so that mending one entry renames no other.
  const slugs = distinctSlugs(entries);
  for (const [at, entry] of entries.entries()) {
    try {
      plan.sources.push(await planned(entry, slugs[at]!));
    } catch (error) {
      plan.skipped.push(skippedFor(entry.name, error));
    }
  }
  return plan;
}

async function planned(entry: Entry, slug: string): Promise<Planned> {
  const reading = await entry.read();
  const { config: stored, secrets } = prepareImport(reading.config);
  if (reading.rules) checkRules(reading.rules);
  const needed = new Set([...blanksOf(stored).map(({ name }) => name), ...secretNamesOf(stored)]);
  const missingSecrets = [...needed].filter((name) => !Object.hasOwn(secrets, name));
  return { ...reading, slug, stored, missingSecrets };
}
