import { Alert, Button, Paper, Skeleton, Stack, Text, ThemeIcon, VisuallyHidden } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Exact } from '../text/exact.tsx';

/** What a query has found. While it fails, the last answer stays, under the cause. */
export function Loaded<Data>({
  query,
  children,
}: {
  query: UseQueryResult<Data>;
  children: (data: Data) => ReactNode;
}): ReactNode {
  if (query.isPending) return <Loading />;
  return (
    <>
      <Failure error={query.error}>
        <Button mt="xs" size="xs" variant="default" display="block" onClick={() => void query.refetch()}>
          Try again
        </Button>
      </Failure>
      {query.data !== undefined && children(query.data)}
    </>
  );
}

export function Loading(): ReactNode {
  return (
    <Stack role="status" gap="xs">
      <VisuallyHidden>Loading</VisuallyHidden>
      <Skeleton height={64} />
      <Skeleton height={64} />
    </Stack>
  );
}

export function Failure({ error, children }: { error: Error | null; children?: ReactNode }): ReactNode {
  if (!error) return null;
  return (
    <Alert color="red" icon={<CircleAlert />}>
      <Exact>{error.message}</Exact>
      {children}
    </Alert>
  );
}

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
}): ReactNode {
  return (
    <Paper p="xl">
      <Stack align="center" gap={6} ta="center">
        <ThemeIcon size={44} radius="xl" variant="light" color="gray" mb={6}>
          <Icon size={22} />
        </ThemeIcon>
        <Text fw={600}>{title}</Text>
        <Text size="sm" c="dimmed" maw={420}>
          {children}
        </Text>
      </Stack>
    </Paper>
  );
}
