import { Button, Group, Paper, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { type ListedSource, removeSource } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { useLocation } from 'wouter';
import { useSteps } from '../../api/hooks.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { Section } from '../../ui/page.tsx';
import { Loaded } from '../../ui/states.tsx';
import { IconForm } from './icon-form.tsx';
import { SettingsForm } from './settings-form.tsx';
import { useDetail } from './use-following.ts';

export function Settings({ source }: { source: ListedSource }): ReactNode {
  return (
    <Loaded query={useDetail(source)}>
      {(detail) => (
        <>
          <SettingsForm source={detail} />
          <IconForm source={source} text={detail.config.icon} />
          <Removal source={source} />
        </>
      )}
    </Loaded>
  );
}

function Removal({ source: { slug, type } }: { source: ListedSource }): ReactNode {
  const [, navigate] = useLocation();
  const [opened, { open, close }] = useDisclosure();
  const remove = useSteps(async (client) => {
    await client.call(removeSource, { slug });
    navigate('/sources');
  });
  const loss =
    type === 'library'
      ? 'A library can be removed only once it holds no file, in the trash or out of it.'
      : 'Its settings, rules, guide, secrets and sign-ins are deleted, and cannot be brought back.';
  return (
    <Section title="Remove">
      <Paper p="md">
        <Group justify="space-between">
          <Text size="sm" c="dimmed" flex="1 1 16rem">
            Agents lose its tools at once. To pause it instead, switch it off.
          </Text>
          <Button variant="default" c="var(--mantine-color-error)" onClick={open}>
            Remove this source
          </Button>
        </Group>
      </Paper>
      <Confirm
        title={`Remove ${slug}?`}
        verb="Remove it"
        color="red"
        opened={opened}
        action={remove}
        onConfirm={() => remove.mutate(undefined)}
        onClose={close}
      >
        <Text size="sm">{loss}</Text>
      </Confirm>
    </Section>
  );
}
