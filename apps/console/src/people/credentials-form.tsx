import { Button, Stack, TextInput } from '@mantine/core';
import { MIN_PASSWORD_LENGTH, NewPassword, PersonName } from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { faultIn } from '../ui/fault-in.ts';
import { Form } from '../ui/form.tsx';
import { SecretField } from '../ui/secret-field.tsx';
import { Failure } from '../ui/states.tsx';

interface CredentialsFormProps {
  verb: string;
  /** The person chooses the password, and the name unless it is fixed. */
  isNew?: boolean;
  fixedName?: string;
  action: { isPending: boolean; error: Error | null };
  onSubmit: (credentials: { name: string; password: string }) => void;
}

export function CredentialsForm({
  verb,
  isNew,
  fixedName,
  action,
  onSubmit,
}: CredentialsFormProps): ReactNode {
  const [typedName, setName] = useState(fixedName ?? '');
  const [password, setPassword] = useState('');
  const [tried, setTried] = useState(false);
  // A phone's keyboard adds a space after a word.
  const name = typedName.trim();
  const faults = isNew ? { name: faultIn(PersonName, name), password: faultIn(NewPassword, password) } : {};
  return (
    <Form
      onSubmit={() => {
        setTried(true);
        if (!faults.name && !faults.password) onSubmit({ name, password });
      }}
    >
      <Stack>
        <TextInput
          label="Name"
          name="username"
          autoComplete="username"
          autoCapitalize="none"
          spellCheck={false}
          required
          withAsterisk={false}
          autoFocus={!fixedName}
          readOnly={Boolean(fixedName)}
          variant={fixedName ? 'filled' : 'default'}
          value={typedName}
          error={tried && faults.name}
          onChange={({ target }) => setName(target.value)}
        />
        <SecretField
          label={fixedName ? 'New password' : 'Password'}
          description={isNew && `At least ${MIN_PASSWORD_LENGTH} characters.`}
          name="password"
          autoComplete={isNew ? 'new-password' : 'current-password'}
          required
          autoFocus={Boolean(fixedName)}
          value={password}
          error={tried && faults.password}
          onChange={({ target }) => setPassword(target.value)}
        />
        <Failure error={action.error} />
        <Button type="submit" size="md" mt="xs" loading={action.isPending}>
          {verb}
        </Button>
      </Stack>
    </Form>
  );
}
