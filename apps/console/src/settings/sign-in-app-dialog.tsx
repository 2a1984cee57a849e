import { Button, Checkbox, FileButton, NativeSelect, TextInput } from '@mantine/core';
import { useSetState } from '@mantine/hooks';
import { readGoogleClient, setSignInApp } from '@sluice/contracts';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useAction } from '../api/hooks.ts';
import { Confirm } from '../ui/confirm.tsx';
import type { DialogProps } from '../ui/dialog-button.tsx';
import { SecretField } from '../ui/secret-field.tsx';
import { Failure } from '../ui/states.tsx';

const SERVICES = [
  { value: 'google', label: 'Google' },
  { value: 'slack', label: 'Slack' },
  { value: 'microsoft', label: 'Microsoft' },
  { value: '', label: 'Another service' },
];

export function SignInAppDialog({ onClose }: DialogProps): ReactNode {
  const save = useAction(setSignInApp);
  const [app, change] = useSetState({
    preset: 'google',
    issuer: '',
    clientId: '',
    secret: '',
    isDesktop: false,
  });
  const read = useMutation({
    mutationFn: async (file: File) => readGoogleClient(await file.text()).app,
    onSuccess: ({ clientId, clientSecret = '', loopbackOnly = false }) =>
      change({ clientId, secret: clientSecret, isDesktop: loopbackOnly }),
  });
  const isGoogle = app.preset === 'google';
  const input = {
    service: app.preset || app.issuer.trim(),
    clientId: app.clientId.trim(),
    clientSecret: app.secret.trim() || undefined,
    loopbackOnly: isGoogle && app.isDesktop,
  };
  return (
    <Confirm
      opened
      title="Add a sign-in app"
      verb="Save"
      action={save}
      onConfirm={() => save.mutate(input, { onSuccess: onClose })}
      onClose={onClose}
    >
      <NativeSelect
        label="Service"
        description="The app replaces any that this service has."
        data={SERVICES}
        data-autofocus
        value={app.preset}
        onChange={({ target }) => change({ preset: target.value })}
      />
      {isGoogle && (
        <>
          <FileButton accept=".json" onChange={(file) => file && read.mutate(file)}>
            {(props) => (
              <Button variant="default" {...props}>
                Fill in from Google's JSON file
              </Button>
            )}
          </FileButton>
          <Failure error={read.error} />
        </>
      )}
      {!app.preset && (
        <TextInput
          label="Issuer"
          type="url"
          placeholder="https://login.example.com"
          required
          withAsterisk={false}
          value={app.issuer}
          onChange={({ target }) => change({ issuer: target.value })}
        />
      )}
      <TextInput
        label="Client ID"
        required
        withAsterisk={false}
        autoComplete="off"
        value={app.clientId}
        onChange={({ target }) => change({ clientId: target.value })}
      />
      <SecretField
        label="Client secret"
        description="Never shown again. Leave it empty if the app has none."
        value={app.secret}
        onChange={({ target }) => change({ secret: target.value })}
      />
      {isGoogle && (
        <Checkbox
          label='It is a "Desktop app" client'
          checked={app.isDesktop}
          onChange={({ target }) => change({ isDesktop: target.checked })}
        />
      )}
    </Confirm>
  );
}
