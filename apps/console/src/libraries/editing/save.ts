import { type FileContent, readFile, type SluiceClient, writeFile } from '@sluice/contracts';
import { hasCode } from '../../api/client.ts';
import { meantPath } from '../path-field.tsx';
import type { Draft } from './drafts.ts';
import { contentOf } from './field-text.ts';

export type Saving =
  | { outcome: 'saved'; path: string }
  /** The file was deleted or moved. */
  | { outcome: 'gone' }
  /** Another file has the path of a new one. */
  | { outcome: 'taken'; path: string }
  | { outcome: 'changed'; theirs: FileContent };

/** Never writes over a version that the draft did not start from. */
export async function save(
  client: SluiceClient,
  library: string,
  { base, text, path: typed }: Draft,
): Promise<Saving> {
  const path = meantPath(typed, true);
  const content = contentOf(text, base.content);
  try {
    await client.call(writeFile, { library, path, content, ifVersion: base.version });
    return { outcome: 'saved', path };
  } catch (error) {
    if (!hasCode(error, 'version_conflict')) throw error;
  }
  try {
    const theirs = await client.call(readFile, { library, path });
    // An earlier try got through, and only its answer was lost.
    if (theirs.content === content) return { outcome: 'saved', path };
    return base.version === 0 ? { outcome: 'taken', path } : { outcome: 'changed', theirs };
  } catch (error) {
    if (hasCode(error, 'path_not_found')) return { outcome: 'gone' };
    throw error;
  }
}
