import { Button } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { changePassword, MIN_PASSWORD_LENGTH, NewPassword, showPasswordState } from '@sluice/contracts';
import { LogIn } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction, useSnapshot } from '../api/hooks.ts';
import { useMe } from '../people/session.ts';
import { counted } from '../text/wording.ts';
import { faultIn } from '../ui/fault-in.ts';
import { Form } from '../ui/form.tsx';
import { Notice } from '../ui/notice.tsx';
import { Section } from '../ui/page.tsx';
import { Panel } from '../ui/panel.tsx';
import { SecretField } from '../ui/secret-field.tsx';
import { Empty, Failure, Loaded } from '../ui/states.tsx';

export function Password(): ReactNode {
  const none = (
    <Empty icon={LogIn} title="You have no password">
      You sign in through single sign-on. To get a password too, as sluice login needs, ask an admin for a
      reset link.
    </Empty>
  );
  return (
    <Section
      title="Your password"
      lead="It is the same in all your workspaces. A change ends your other sessions."
    >
      <Loaded query={useSnapshot(showPasswordState, {})}>
        {({ set }) => (set ? <PasswordForm /> : none)}
      </Loaded>
    </Section>
  );
}

function PasswordForm(): ReactNode {
  const name = useMe().data?.person;
  const change = useAction(changePassword);
  const [currentPassword, setCurrent] = useInputState('');
  const [password, setPassword] = useInputState('');
  const [tried, setTried] = useState(false);
  const fault = faultIn(NewPassword, password);
  if (change.data) {
    const { sessionsEnded } = change.data;
    return (
      <Notice color="green" title="Password changed">
        {sessionsEnded > 0
          ? `That ended ${counted(sessionsEnded, 'other session')}.`
          : 'You had no other session.'}
      </Notice>
    );
  }
  return (
    <Form onSubmit={() => (fault ? setTried(true) : change.mutate({ currentPassword, password }))}>
      <Panel width="28rem">
        {/* Tells a password manager whose password this is. */}
        <input hidden readOnly autoComplete="username" value={name} />
        <SecretField
          label="Current password"
          autoComplete="current-password"
          required
          value={currentPassword}
          onChange={setCurrent}
        />
        <SecretField
          label="New password"
          description={`At least ${MIN_PASSWORD_LENGTH} characters.`}
          required
          error={tried && fault}
          value={password}
          onChange={setPassword}
        />
        <Failure error={change.error} />
        <Button type="submit" w="fit-content" loading={change.isPending}>
          Change password
        </Button>
      </Panel>
    </Form>
  );
}
