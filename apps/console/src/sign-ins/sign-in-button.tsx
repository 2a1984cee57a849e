import { Button, type ButtonProps } from '@mantine/core';
import { signInCookie, signInToSource } from '@sluice/contracts';
import type { ReactNode } from 'react';
import type { z } from 'zod';
import { useAction } from '../api/hooks.ts';
import { Failure } from '../ui/states.tsx';

/** Leaves for a source's sign-in service. */
export function SignInButton({
  account,
  ...button
}: ButtonProps & { account: z.input<typeof signInToSource.input> }): ReactNode {
  const begin = useAction(signInToSource);
  const leave = (): void =>
    begin.mutate(
      { ...account, inThisBrowser: true },
      {
        onSuccess({ link, browserKey = '' }) {
          document.cookie = signInCookie(link, browserKey, location.origin);
          location.assign(link);
        },
      },
    );
  return (
    <>
      <Failure error={begin.error} />
      <Button w="fit-content" {...button} loading={begin.isPending} onClick={leave} />
    </>
  );
}
