import { Button, Radio, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { exportAudit, type ExportFormat } from '@sluice/contracts';
import { useMutation } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { clientFor } from '../api/client.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { counted } from '../text/wording.ts';
import { Confirm } from '../ui/confirm.tsx';
import { download } from '../ui/download.ts';
import { GivenFacts } from '../ui/given-facts.tsx';
import { auditFiltersOf, type Chosen } from './filters.ts';
import { OUTCOMES } from './wording.ts';

export function ExportButton({ filters }: { filters: Chosen }): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  const [format, setFormat] = useState<ExportFormat>('csv');
  const [records, setRecords] = useState(0);
  const { slug } = useWorkspace();
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);
  const exporting = useMutation({
    async mutationFn() {
      const { signal } = (running.current = new AbortController());
      // A browser may keep blobs on disk, where strings would fill its memory.
      const parts: Blob[] = [];
      setRecords(0);
      for await (const piece of exportAudit(clientFor(slug), auditFiltersOf(filters), format)) {
        if (signal.aborted) return;
        parts.push(new Blob([piece.text]));
        setRecords((soFar) => soFar + piece.records);
      }
      download(`audit-${slug}-${new Date().toISOString().slice(0, 10)}.${format}`, parts);
      close();
    },
  });
  const cancel = (): void => {
    running.current?.abort();
    exporting.reset();
    close();
  };
  return (
    <>
      <Button variant="default" leftSection={<Download size={16} />} onClick={open}>
        Export
      </Button>
      <Confirm
        title="Export the audit log"
        verb="Download"
        opened={opened}
        action={exporting}
        onConfirm={() => exporting.isPending || exporting.mutate()}
        onClose={cancel}
      >
        <Scope {...filters} />
        <Radio.Group label="Format" value={format} onChange={(value) => setFormat(value as ExportFormat)}>
          <Stack gap="xs" mt="xs">
            <Radio value="csv" label="CSV" description="For a spreadsheet. No cell runs as a formula." />
            <Radio value="jsonl" label="JSON Lines" description="For a program. Every value is exact." />
          </Stack>
        </Radio.Group>
        {exporting.isPending && (
          <Text size="sm" c="dimmed" role="status">
            {counted(records, 'record')} read so far
          </Text>
        )}
      </Confirm>
    </>
  );
}

function Scope(chosen: Chosen): ReactNode {
  const { since, until, source, agent, tool, outcome } = auditFiltersOf(chosen);
  const facts = {
    From: since ? new Date(since).toLocaleString() : 'The first record',
    Before: until && new Date(until).toLocaleString(),
    Source: source,
    Agent: agent,
    Tool: tool,
    Outcome: outcome && OUTCOMES[outcome].label,
  };
  return <GivenFacts facts={facts} />;
}
