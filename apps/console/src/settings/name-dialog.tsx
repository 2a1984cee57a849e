import { TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { type ReactNode, useState } from 'react';
import type { z } from 'zod';
import { Confirm } from '../ui/confirm.tsx';
import type { DialogProps } from '../ui/dialog-button.tsx';
import { faultIn } from '../ui/fault-in.ts';

interface NameDialogProps extends DialogProps {
  title: string;
  verb: string;
  description: string;
  schema: z.ZodString;
  action: { isPending: boolean; error: Error | null };
  onSubmit: (name: string) => void;
}

/** Asks for one name. */
export function NameDialog({ description, schema, onSubmit, ...dialog }: NameDialogProps): ReactNode {
  const [typed, setTyped] = useInputState('');
  const [tried, setTried] = useState(false);
  const fault = faultIn(schema, typed.trim());
  return (
    <Confirm opened onConfirm={() => (fault ? setTried(true) : onSubmit(typed.trim()))} {...dialog}>
      <TextInput
        label="Name"
        description={description}
        required
        withAsterisk={false}
        autoComplete="off"
        autoCapitalize="none"
        data-autofocus
        error={tried && fault}
        value={typed}
        onChange={setTyped}
      />
    </Confirm>
  );
}
