import { Alert, Button, List, Paper, Stack, Text } from '@mantine/core';
import { type AuditVerdict, verifyAudit } from '@sluice/contracts';
import { ShieldAlert, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction } from '../api/hooks.ts';
import { counted } from '../text/wording.ts';
import { Section } from '../ui/page.tsx';
import { Failure } from '../ui/states.tsx';

export function Verification(): ReactNode {
  const verify = useAction(verifyAudit);
  return (
    <Section title="Integrity">
      <Paper p="md">
        <Stack gap="sm">
          <Text size="sm">
            Each record is chained to the one before it with a key from the vault. A check reads the whole log
            and names every record that was altered or removed. Calls go on meanwhile.
          </Text>
          <Failure error={verify.error} />
          {verify.data && <Verdict {...verify.data} />}
          <Button
            variant="default"
            w="fit-content"
            loading={verify.isPending}
            onClick={() => verify.mutate({})}
          >
            Check the log
          </Button>
        </Stack>
      </Paper>
    </Section>
  );
}

function Verdict({ intact, records, retired, faults }: AuditVerdict): ReactNode {
  return (
    <Alert
      color={intact ? 'green' : 'red'}
      icon={intact ? <ShieldCheck /> : <ShieldAlert />}
      title={intact ? 'The log is intact' : 'The log was tampered with'}
    >
      {counted(records, 'record')} checked.
      {retired > 0 && ` Retention has deleted ${counted(retired, 'older record')}.`}
      {!intact && (
        <List size="sm" mt="xs">
          {faults.map((fault) => (
            <List.Item key={fault}>{fault}</List.Item>
          ))}
        </List>
      )}
    </Alert>
  );
}
