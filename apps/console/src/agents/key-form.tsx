import { Button, Checkbox, NativeSelect, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import {
  AgentName,
  type createKey,
  listProfiles,
  ProfileName,
  type Role,
  type SourceView,
} from '@sluice/contracts';
import { type ReactNode, useId, useState } from 'react';
import type { z } from 'zod';
import { useSnapshot } from '../api/hooks.ts';
import { hasPaths, PathField } from '../grants/path-field.tsx';
import { RoleField } from '../grants/role-field.tsx';
import { SourceChoice } from '../grants/source-choice.tsx';
import { ToolsField } from '../grants/tools-field.tsx';
import { counted } from '../text/wording.ts';
import { faultIn } from '../ui/fault-in.ts';
import { Form } from '../ui/form.tsx';
import { Panel } from '../ui/panel.tsx';
import { Failure } from '../ui/states.tsx';

const DAY_SECONDS = 86_400;
const LIFETIMES = [
  { value: '', label: 'Never' },
  ...[1, 7, 30, 90, 365].map((days) => ({ value: String(days), label: `In ${counted(days, 'day')}` })),
];

interface KeyFormProps {
  /** A known agent, whose grants the form can only narrow. Without one it asks for a new agent's. */
  agent: string | undefined;
  sources: SourceView[];
  action: { isPending: boolean; error: Error | null };
  onSubmit: (request: z.input<typeof createKey.input>) => void;
}

export function KeyForm({ agent, sources, action, onSubmit }: KeyFormProps): ReactNode {
  const [typedName, setName] = useInputState('');
  const [setsAccess, setSetsAccess] = useInputState(!agent);
  const [role, setRole] = useState<Role>('explorer');
  const [slugs, setSlugs] = useState<string[]>();
  const [path, setPath] = useState('');
  const [tools, setTools] = useState<string[]>([]);
  const [typedProfile, setProfile] = useInputState('');
  const [days, setDays] = useState('');
  const [tried, setTried] = useState(false);

  const name = agent ?? typedName.trim();
  const profile = typedProfile.trim() || undefined;
  const faults = { name: faultIn(AgentName, name), profile: faultIn(ProfileName.optional(), profile) };
  const takesPath = hasPaths(sources, slugs);
  const access = {
    role,
    sources: slugs,
    path: (takesPath && path.trim()) || undefined,
    tools: tools.length > 0 ? tools : undefined,
  };
  const submit = (): void => {
    setTried(true);
    if (faults.name ?? faults.profile) return;
    const expiresInSeconds = days ? Number(days) * DAY_SECONDS : undefined;
    onSubmit({ agent: name, profile, expiresInSeconds, ...(setsAccess && access) });
  };
  return (
    <Form onSubmit={submit}>
      <Panel width="40rem">
        {agent ? (
          <Checkbox
            label="Give this key less than the agent's grants"
            checked={setsAccess}
            onChange={setSetsAccess}
          />
        ) : (
          <TextInput
            label="Name"
            description="Approvals and the audit log show it."
            placeholder="release-notes"
            required
            withAsterisk={false}
            autoFocus
            autoComplete="off"
            autoCapitalize="none"
            error={tried && faults.name}
            value={typedName}
            onChange={setName}
          />
        )}
        {setsAccess && (
          <>
            <RoleField role={role} onChange={setRole} />
            <SourceChoice offered={sources} only={null} chosen={slugs} onChange={setSlugs} />
            <ToolsField
              source={slugs?.length === 1 ? slugs[0] : undefined}
              tools={tools}
              onChange={setTools}
            />
            {takesPath && <PathField path={path} isShared={slugs?.length !== 1} onChange={setPath} />}
          </>
        )}
        <ProfileField value={typedProfile} error={tried && faults.profile} onChange={setProfile} />
        <NativeSelect
          label="The key expires"
          data={LIFETIMES}
          value={days}
          onChange={({ target }) => setDays(target.value)}
        />
        <Failure error={action.error} />
        <Button
          type="submit"
          w="fit-content"
          loading={action.isPending}
          disabled={setsAccess && slugs?.length === 0}
        >
          {agent ? 'Make the key' : 'Make the agent and its key'}
        </Button>
      </Panel>
    </Form>
  );
}

interface ProfileFieldProps {
  value: string;
  error: ReactNode;
  onChange: (profile: string) => void;
}

function ProfileField({ onChange, ...state }: ProfileFieldProps): ReactNode {
  const id = useId();
  const profiles = useSnapshot(listProfiles, {}).data?.items ?? [];
  return (
    <>
      <TextInput
        label="Profile"
        description="Which of your sign-ins to sources it uses."
        placeholder="The workspace's default"
        list={id}
        onChange={({ target }) => onChange(target.value)}
        {...state}
      />
      <datalist id={id}>
        {profiles.map(({ name }) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
