import {
  describeNote,
  type FileNote,
  type FolderProblem,
  type FolderState,
  safeLine,
} from '@sluice/contracts';
import { type Field, fields } from '../output/layout.ts';
import { paint } from '../output/style.ts';

export function folderTrouble(folder: FolderState | null): Field[] {
  if (!folder) return [];
  const { path, isRemoved, faults, warnings } = folder;
  const lines = (notes: FileNote[]): string =>
    notes.map((note) => safeLine(describeNote({ ...note, file: `${path}/${note.file}` }))).join('\n');
  return [
    [
      'Files',
      isRemoved
        ? `${path} was removed. Put it back, or enable the source to have it written again.`
        : undefined,
    ],
    ['Not in effect', lines(faults)],
    ['Warning', lines(warnings)],
  ];
}

export function describeFolderProblem(problem: FolderProblem): string[] {
  const mark = problem.faults.length > 0 ? paint('red', '✗') : paint('yellow', '!');
  return [
    `${mark} ${paint('bold', safeLine(problem.slug))}: its folder needs a look`,
    ...fields(folderTrouble(problem)),
  ];
}
