import { Group, Text, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { clearSso, setSso, showSso, type SsoView } from '@sluice/contracts';
import { LogIn } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction, useLive } from '../api/hooks.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { Confirm } from '../ui/confirm.tsx';
import { DialogButton, type DialogProps } from '../ui/dialog-button.tsx';
import { Section } from '../ui/page.tsx';
import { RemoveButton } from '../ui/remove-button.tsx';
import { Fact, Facts } from '../ui/rows.tsx';
import { SecretField } from '../ui/secret-field.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { RedirectUri } from './redirect-uri.tsx';

type Provider = SsoView['provider'];

export function Sso(): ReactNode {
  const sso = useLive(showSso, {});
  return (
    <Section
      title="Single sign-on"
      lead="People sign in to this console through one OpenID Connect provider, for all workspaces."
      aside={sso.data && <Controls provider={sso.data.provider} />}
    >
      <Loaded query={sso}>
        {({ provider, redirectUri }) => (
          <>
            {provider ? (
              <Facts layout="wide">
                <Fact name="Issuer">{provider.issuer}</Fact>
                <Fact name="Client ID">{provider.clientId}</Fact>
                <Fact name="Who may sign in">Verified addresses at {provider.domains.join(', ')}</Fact>
                <Fact name="A new person">Becomes a member of {provider.workspace}</Fact>
              </Facts>
            ) : (
              <Empty icon={LogIn} title="Single sign-on is off">
                People join by invitation, and sign in with a password.
              </Empty>
            )}
            <RedirectUri uri={redirectUri} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

function Controls({ provider }: { provider: Provider }): ReactNode {
  return (
    <Group gap="xs">
      {provider && (
        <RemoveButton
          size="xs"
          label="Turn off"
          title="Turn single sign-on off?"
          operation={clearSso}
          input={{}}
        >
          Everyone who has no password is signed out and cannot sign in again, even an admin. Their agents
          stay.
        </RemoveButton>
      )}
      <DialogButton
        size="xs"
        label={provider ? 'Change' : 'Set up'}
        variant={provider ? 'default' : 'filled'}
      >
        {(dialog) => <ProviderDialog provider={provider} {...dialog} />}
      </DialogButton>
    </Group>
  );
}

function ProviderDialog({ provider, onClose }: { provider: Provider } & DialogProps): ReactNode {
  const { slug } = useWorkspace();
  const save = useAction(setSso);
  const [issuer, setIssuer] = useInputState(provider?.issuer ?? '');
  const [clientId, setClientId] = useInputState(provider?.clientId ?? '');
  const [secret, setSecret] = useInputState('');
  const [domains, setDomains] = useInputState(provider?.domains.join(', ') ?? '');
  const input = {
    issuer: issuer.trim(),
    clientId: clientId.trim(),
    clientSecret: secret.trim(),
    domains: domains.split(/[\s,]+/).filter(Boolean),
  };
  const plain = { required: true, withAsterisk: false, autoComplete: 'off', autoCapitalize: 'none' };
  return (
    <Confirm
      opened
      title="The sign-on provider"
      verb="Check and save"
      action={save}
      onConfirm={() => save.mutate(input, { onSuccess: onClose })}
      onClose={onClose}
    >
      <TextInput
        label="Issuer"
        type="url"
        placeholder="https://accounts.google.com"
        data-autofocus
        value={issuer}
        onChange={setIssuer}
        {...plain}
      />
      <TextInput label="Client ID" value={clientId} onChange={setClientId} {...plain} />
      <SecretField
        label="Client secret"
        description="Never shown again, so each change needs it anew."
        required
        value={secret}
        onChange={setSecret}
      />
      <TextInput
        label="E-mail domains"
        description="With commas between. A subdomain needs its own entry."
        placeholder="example.com"
        value={domains}
        onChange={setDomains}
        {...plain}
      />
      <Text size="sm">Anyone with a verified address there can sign in, and becomes a member of {slug}.</Text>
    </Confirm>
  );
}
