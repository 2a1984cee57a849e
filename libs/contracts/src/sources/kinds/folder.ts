import * as z from 'zod';
import { DEFAULT_RUNNER, machineOf, RunnerName } from '../../replicas/runners.ts';
import { NulFreeText } from '../config-values.ts';
import { factsOf, type Traits } from './traits.ts';

export const FolderBlock = z.strictObject({
  path: NulFreeText.min(1).max(4096).describe("On Sluice's machine. It may start with ~ or $HOME."),
  format: z.string().max(200).optional().describe('A hint, such as obsidian.'),
  dotPaths: z
    .array(NulFreeText.min(1))
    .optional()
    .describe('The dot files and dot folders to serve, such as .github.'),
  runner: RunnerName,
});
export type FolderBlock = z.output<typeof FolderBlock>;

export function folderTraits(local: FolderBlock): Traits {
  return {
    block: local,
    destination: local.path,
    isProcess: false,
    runner: local.runner ?? DEFAULT_RUNNER,
    usesOAuth: false,
    places: [],
    effect: `Agents will be able to read and search every file in this folder on ${machineOf(local.runner)}, but not change any.`,
    facts: factsOf({
      Folder: local.path,
      'Dot files served': local.dotPaths?.join(', '),
      Format: local.format,
      Runner: local.runner,
    }),
  };
}
