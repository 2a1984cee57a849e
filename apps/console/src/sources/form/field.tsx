import { Stack, TextInput, type TextInputProps } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import classes from '../sources.module.css';

/** The fields for one kind's block of a config. `secrets` are the inputs for the secrets that it names. */
export interface BlockProps<Block> {
  block: Block;
  /** As the source has it now. */
  saved?: Block;
  change: (changes: Partial<Block>) => void;
  secrets: ReactNode;
}

interface FieldProps extends Omit<TextInputProps, 'value' | 'onChange'> {
  value: string | undefined;
  /** Gets undefined for an empty field. */
  onChange: (value: string | undefined) => void;
}

/** For what a machine reads: an address, a path or a header's name. */
export function Field({ value = '', onChange, ...props }: FieldProps): ReactNode {
  return (
    <TextInput
      className={classes.code}
      autoComplete="off"
      autoCapitalize="none"
      spellCheck={false}
      withAsterisk={false}
      {...props}
      value={value}
      onChange={({ currentTarget }) => onChange(currentTarget.value || undefined)}
    />
  );
}

/** A list of words. It keeps what was typed, such as the space before the next word. */
export function WordsField({
  words = [],
  onChange,
  ...props
}: Omit<FieldProps, 'value' | 'onChange'> & {
  words?: string[];
  onChange: (words?: string[]) => void;
}): ReactNode {
  const [typed, setTyped] = useState<string | undefined>(words.join(', '));
  return (
    <Field
      {...props}
      value={typed}
      onChange={(text) => {
        setTyped(text);
        onChange(
          text
            ?.split(',')
            .map((word) => word.trim())
            .filter(Boolean),
        );
      }}
    />
  );
}

export function Columns({ children }: { children: ReactNode }): ReactNode {
  return <div className={classes.columns}>{children}</div>;
}

/** What few people need. */
export function More({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // A browser can point at a faulty field only if it is in sight.
    <details className={classes.more} onInvalidCapture={({ currentTarget }) => (currentTarget.open = true)}>
      <summary className="mantine-focus-auto">{label}</summary>
      <Stack>{children}</Stack>
    </details>
  );
}
