import { Button, Paper, Radio, Stack, Text, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { type AuditRetention, getAuditRetention, setAuditRetention } from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { useAction, useLive } from '../api/hooks.ts';
import { counted } from '../text/wording.ts';
import { Confirm } from '../ui/confirm.tsx';
import { Form } from '../ui/form.tsx';
import { Section } from '../ui/page.tsx';
import { Failure, Loaded } from '../ui/states.tsx';

const DAY_SECONDS = 86_400;

export function RetentionForm(): ReactNode {
  const retention = useLive(getAuditRetention, {});
  return (
    <Section title="Retention">
      <Loaded query={retention}>{(setting) => <Choice {...setting} />}</Loaded>
    </Section>
  );
}

function Choice({ keepSeconds }: AuditRetention): ReactNode {
  const [keeps, setKeeps] = useState(keepSeconds === null ? 'all' : 'recent');
  const [days, setDays] = useState(String(keepSeconds === null ? 90 : Math.ceil(keepSeconds / DAY_SECONDS)));
  const [asks, { open: ask, close }] = useDisclosure();
  const set = useAction(setAuditRetention);
  const wanted = keeps === 'all' ? null : Number(days) * DAY_SECONDS;
  const save = (): void => set.mutate({ keepSeconds: wanted }, { onSuccess: close });
  return (
    <Paper p="md">
      <Form onSubmit={wanted === null ? save : ask}>
        <Stack gap="sm" align="flex-start">
          <Text size="sm" role="status">
            Records are kept {keepSeconds === null ? 'forever' : `for ${ageOf(keepSeconds)}`}.
          </Text>
          <Radio.Group aria-label="Retention" value={keeps} onChange={setKeeps}>
            <Stack gap="xs">
              <Radio value="all" label="Keep every record" />
              <Radio value="recent" label="Delete old records" />
            </Stack>
          </Radio.Group>
          {keeps === 'recent' && (
            <TextInput
              type="number"
              label="Days to keep"
              w="10rem"
              required
              withAsterisk={false}
              min={1}
              max={36_500}
              value={days}
              onChange={({ target }) => setDays(target.value)}
            />
          )}
          {!asks && <Failure error={set.error} />}
          <Button type="submit" variant="default" loading={set.isPending}>
            Save
          </Button>
        </Stack>
      </Form>
      <Confirm
        title="Delete old records?"
        verb="Delete them"
        color="red"
        opened={asks}
        action={set}
        onConfirm={save}
        onClose={close}
      >
        <Text size="sm">
          Every record older than {ageOf(wanted ?? 0)} is deleted now, and from now on, along with its part in
          the charts. This cannot be undone: export them first if you may need them.
        </Text>
      </Confirm>
    </Paper>
  );
}

function ageOf(seconds: number): string {
  return seconds % DAY_SECONDS === 0 ? counted(seconds / DAY_SECONDS, 'day') : counted(seconds, 'second');
}
