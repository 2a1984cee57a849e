import { PasswordInput, type PasswordInputProps } from '@mantine/core';
import type { ReactNode } from 'react';

/** Hidden as it is typed, and not filled in with the person's own password. */
export function SecretField(props: PasswordInputProps): ReactNode {
  return (
    <PasswordInput
      // With "off", a browser would still fill it in.
      autoComplete="new-password"
      withAsterisk={false}
      visibilityToggleButtonProps={{ tabIndex: 0, 'aria-label': 'Show what is typed' }}
      {...props}
    />
  );
}
