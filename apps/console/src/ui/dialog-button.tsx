import { Button, type ButtonProps, Text } from '@mantine/core';
import type { Operation } from '@sluice/contracts';
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react';
import type { z } from 'zod';
import { useAction } from '../api/hooks.ts';
import { Confirm } from './confirm.tsx';

export interface DialogProps {
  onClose: () => void;
}

interface DialogButtonProps extends Pick<ButtonProps, 'variant' | 'color' | 'size' | 'leftSection'> {
  label: string;
  /** What it acts on, for a screen reader, where each row has such a button. */
  subject?: string;
  children: (dialog: DialogProps) => ReactNode;
}

/** Opens a dialog that starts afresh each time, so that nothing typed into it or shown in it outlives it. */
export function DialogButton({ label, subject, children, ...look }: DialogButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    const opener = button.current;
    return () => {
      if (isOpen)
        (opener?.isConnected ? opener : document.querySelector('h1'))?.focus({ preventScroll: true });
    };
  }, [isOpen]);
  // What the dialog did may take its button away, a moment before it closes or after.
  useLayoutEffect(() => {
    const opener = button.current;
    return () => {
      if (document.activeElement === opener) document.querySelector('h1')?.focus({ preventScroll: true });
    };
  }, []);
  return (
    <>
      <Button
        ref={button}
        variant="default"
        flex="none"
        aria-haspopup="dialog"
        aria-label={subject && `${label} ${subject}`}
        onClick={() => setOpen(true)}
        {...look}
      >
        {label}
      </Button>
      {isOpen && children({ onClose: () => setOpen(false) })}
    </>
  );
}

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
