import { Anchor, Group, Text } from '@mantine/core';
import {
  type AuditFilters,
  type AuditRecord,
  listAudit,
  type Page,
  type SluiceClient,
} from '@sluice/contracts';
import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { clientFor } from '../api/client.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { Listed } from '../ui/listed.tsx';
import classes from './activity.module.css';
import { auditFiltersOf, type Filters } from './filters.ts';
import { NothingFound } from './nothing-found.tsx';
import { RecordRow } from './record-row.tsx';

const PAGE_SIZE = 50;

/** It refreshes only when asked: on a busy gateway, a record would move away while it is read. */
export function Log(filters: Filters): ReactNode {
  const { slug } = useWorkspace();
  const records = useInfiniteQuery({
    queryKey: ['activity', slug, listAudit.name, filters.chosen],
    queryFn: ({ pageParam, signal }) =>
      nextRecords(clientFor(slug), auditFiltersOf(filters.chosen), pageParam, signal),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    gcTime: 0,
  });
  return (
    <div className={classes.log} aria-busy={records.isRefetching}>
      <Group justify="space-between">
        <Text size="sm" c="dimmed">
          Newest first, in your time zone.
        </Text>
        <Anchor component="button" size="sm" onClick={() => void records.refetch()}>
          Refresh
        </Anchor>
      </Group>
      <Listed list={records} empty={<NothingFound noun="record" {...filters} />}>
        {(record) => <RecordRow key={record.seq} {...record} />}
      </Listed>
    </div>
  );
}

/** A search that takes long answers with an empty page and a cursor to go on from. */
async function nextRecords(
  client: SluiceClient,
  filters: AuditFilters,
  cursor: string | undefined,
  signal: AbortSignal,
): Promise<Page<AuditRecord>> {
  const page = await client.call(listAudit, { ...filters, cursor, limit: PAGE_SIZE });
  const goesOn = page.items.length === 0 && page.nextCursor !== undefined && !signal.aborted;
  return goesOn ? nextRecords(client, filters, page.nextCursor, signal) : page;
}
