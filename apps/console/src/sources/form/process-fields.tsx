import { Textarea } from '@mantine/core';
import type { LocalMcp } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { join, split } from 'shlex';
import classes from '../sources.module.css';
import { type BlockProps, Field } from './field.tsx';
import { NamedValues } from './named-values.tsx';
import { RunnerField } from './runner-field.tsx';

export function ProcessFields({ block, saved, change, secrets }: BlockProps<LocalMcp>): ReactNode {
  const readLine = (field: HTMLTextAreaElement): void => {
    try {
      const [command = '', ...args] = split(field.value);
      change({ command, args });
      field.setCustomValidity('');
    } catch {
      field.setCustomValidity('A quote is not closed, or it ends in a backslash.');
    }
  };
  return (
    <>
      <Textarea
        label="Command"
        description="It runs with all the access that Sluice's own user has. Quotes work as in a shell; ~, $NAME and pipes do not."
        placeholder="npx -y @modelcontextprotocol/server-memory"
        className={`${classes.code} ${classes.grows}`}
        required
        withAsterisk={false}
        autoCapitalize="none"
        spellCheck={false}
        resize="vertical"
        defaultValue={block.command && join([block.command, ...block.args])}
        onChange={({ currentTarget }) => readLine(currentTarget)}
      />
      <Field
        label="Working folder"
        placeholder="Optional"
        value={block.cwd}
        onChange={(cwd) => change({ cwd })}
      />
      <RunnerField runner={block.runner} change={change} />
      <NamedValues
        noun="variable"
        label="Environment variables"
        values={block.env}
        saved={saved?.env}
        onChange={(env) => change({ env })}
      />
      {secrets}
    </>
  );
}
