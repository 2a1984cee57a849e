import type { FolderBlock } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { type BlockProps, Field, WordsField } from './field.tsx';
import { RunnerField } from './runner-field.tsx';

export function FolderFields({ block, change }: BlockProps<FolderBlock>): ReactNode {
  return (
    <>
      <Field
        label="Path"
        description="On Sluice's machine. Agents can read every file under it, and change none."
        placeholder="~/Documents/handbook"
        required
        pattern="[\/~$].*"
        title="A full path that starts with / or ~"
        value={block.path}
        onChange={(path = '') => change({ path })}
      />
      <WordsField
        label="Dot files to serve"
        description="Such as .github, with commas between them. All others stay hidden."
        placeholder="None"
        words={block.dotPaths}
        onChange={(dotPaths) => change({ dotPaths })}
      />
      <RunnerField runner={block.runner} change={change} />
    </>
  );
}
