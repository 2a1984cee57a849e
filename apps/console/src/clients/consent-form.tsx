import { Button, Group, NativeSelect, Stack, Text, TextInput } from '@mantine/core';
import {
  AgentName,
  type ConsentView,
  giveConsent,
  refuseConsent,
  type Role,
  type SourceView,
} from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { useAction } from '../api/hooks.ts';
import { describeGrants } from '../grants/describe-grants.ts';
import { hasPaths, PathField } from '../grants/path-field.tsx';
import { RoleField } from '../grants/role-field.tsx';
import { SourceChoice } from '../grants/source-choice.tsx';
import { Form } from '../ui/form.tsx';
import { Notice } from '../ui/notice.tsx';
import { Failure } from '../ui/states.tsx';

interface ConsentFormProps {
  id: string;
  request: ConsentView;
  sources: SourceView[];
}

export function ConsentForm({ id, request, sources }: ConsentFormProps): ReactNode {
  const { csrfToken, agents, source: only } = request;
  const allow = useAction(giveConsent);
  const deny = useAction(refuseConsent);
  const [chosenAgent, chooseAgent] = useState('');
  const [newAgent, setNewAgent] = useState(() => suggestedName(request));
  const [slugs, setSlugs] = useState(only ? [only] : undefined);
  const [role, setRole] = useState<Role>('explorer');
  const [path, setPath] = useState('');
  const [profile, setProfile] = useState('');

  if (allow.isSuccess || deny.isSuccess) {
    return (
      <Notice color={allow.isSuccess ? 'green' : 'gray'} title={allow.isSuccess ? 'Allowed' : 'Denied'}>
        Go back to your client. You can close this tab.
      </Notice>
    );
  }
  const agent = chosenAgent || newAgent.trim();
  const known = agents.find(({ name }) => name === agent);
  const takesPath = hasPaths(sources, slugs);
  const leave = { onSuccess: ({ redirectTo }: { redirectTo: string }) => location.replace(redirectTo) };
  const terms = {
    agent,
    role,
    sources: slugs,
    path: (takesPath && path.trim()) || undefined,
    profile: profile.trim() || undefined,
  };
  return (
    <Form onSubmit={() => allow.mutate({ id, csrfToken, ...terms }, leave)}>
      <Stack>
        {agents.length > 0 && (
          <NativeSelect
            size="md"
            label="Act as"
            data={[{ value: '', label: 'A new agent' }, ...agents.map(({ name }) => name)]}
            value={chosenAgent}
            onChange={({ target }) => chooseAgent(target.value)}
          />
        )}
        {!chosenAgent && (
          <TextInput
            label="Agent name"
            description="The audit log shows it."
            required
            withAsterisk={false}
            value={newAgent}
            onChange={({ target }) => setNewAgent(target.value)}
          />
        )}
        {known && (
          <Text size="sm" c="dimmed">
            {known.name} is {describeGrants(known.grants)}. What you choose here can only narrow that.
          </Text>
        )}
        <SourceChoice offered={sources} only={only} chosen={slugs} onChange={setSlugs} />
        {takesPath && <PathField path={path} isShared={slugs?.length !== 1} onChange={setPath} />}
        <RoleField role={role} onChange={setRole} />
        <TextInput
          label="Profile"
          description="Which of your sign-ins to sources it uses."
          placeholder={request.defaultProfile}
          value={profile}
          onChange={({ target }) => setProfile(target.value)}
        />
        <Failure error={allow.error ?? deny.error} />
        <Group grow gap="xs">
          <Button
            size="md"
            variant="default"
            loading={deny.isPending}
            onClick={() => deny.mutate({ id, csrfToken }, leave)}
          >
            Deny
          </Button>
          <Button size="md" type="submit" loading={allow.isPending} disabled={slugs?.length === 0}>
            Allow
          </Button>
        </Group>
      </Stack>
    </Form>
  );
}

/** Never a known agent's: a client must not get to be one, with its approvals, by taking its name. */
function suggestedName({ client, agents }: ConsentView): string {
  const words = client
    .replace(/[^\p{L}\p{N}.@-]+/gu, ' ')
    .slice(0, 50)
    .trim();
  const base = AgentName.safeParse(words).success ? words : 'client';
  let name = base;
  for (let n = 2; agents.some((agent) => agent.name === name); n++) name = `${base} ${n}`;
  return name;
}
