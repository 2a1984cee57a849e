import { Text } from '@mantine/core';
import type { Operation } from '@sluice/contracts';
import type { ReactNode } from 'react';
import type { z } from 'zod';
import { useAction } from '../api/hooks.ts';
import { Confirm } from './confirm.tsx';
import { DialogButton, type DialogButtonProps, type DialogProps } from './dialog-button.tsx';

interface QuestionProps<Input extends z.ZodObject> {
  operation: Operation<Input>;
  input: z.input<Input>;
  title: string;
  /** What will follow. */
  children: ReactNode;
  onDone?: () => unknown;
}

/** Runs an operation that cannot be undone, once the person has read what will follow. */
export function RemoveButton<Input extends z.ZodObject>({
  label,
  subject,
  size,
  ...question
}: QuestionProps<Input> & Pick<DialogButtonProps, 'label' | 'subject' | 'size'>): ReactNode {
  return (
    <DialogButton label={label} subject={subject} size={size}>
      {(dialog) => <Question verb={label} {...question} {...dialog} />}
    </DialogButton>
  );
}

function Question<Input extends z.ZodObject>({
  operation,
  input,
  onDone,
  children,
  ...dialog
}: QuestionProps<Input> & DialogProps & { verb: string }): ReactNode {
  const action = useAction(operation, onDone);
  return (
    <Confirm
      opened
      color="red"
      action={action}
      onConfirm={() => action.mutate(input, { onSuccess: dialog.onClose })}
      {...dialog}
    >
      <Text size="sm">{children}</Text>
    </Confirm>
  );
}
