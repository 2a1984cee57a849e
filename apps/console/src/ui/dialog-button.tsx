import { Button, type ButtonProps } from '@mantine/core';
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from 'react';

export interface DialogProps {
  onClose: () => void;
}

export interface DialogButtonProps extends Pick<ButtonProps, 'variant' | 'color' | 'size' | 'leftSection'> {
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
