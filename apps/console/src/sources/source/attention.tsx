import { Alert, Button, Stack } from '@mantine/core';
import { type ListedSource, showReview } from '@sluice/contracts';
import { CircleAlert, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useIsAdmin } from '../../shell/workspace.ts';
import { Exact } from '../../text/exact.tsx';
import { Trouble } from '../trouble.tsx';
import { useDetail, useFollowing } from './use-following.ts';

const MOST_CHANGES_NAMED = 8;

/** What is broken or waits, above every part of a source's page. */
export function Attention({ source }: { source: ListedSource }): ReactNode {
  const { enabled, review, connectionError } = source;
  const isAdmin = useIsAdmin();
  const isBroken = enabled && connectionError !== null;
  if (isAdmin) {
    return (
      <>
        {isBroken && <Cause source={source} />}
        {review && <Pending source={source} />}
      </>
    );
  }
  return (
    (isBroken || review === 'trust') && (
      <Alert color="yellow" icon={<CircleAlert />}>
        <Exact>{connectionError ?? 'It waits for an admin to trust it.'}</Exact>
      </Alert>
    )
  );
}

function Cause({ source }: { source: ListedSource }): ReactNode {
  const { data } = useDetail(source);
  if (!data) return null;
  const [part, label] =
    data.diagnosis?.cause === 'auth'
      ? ['credentials', 'Go to its credentials']
      : ['doctor', 'Go to the doctor'];
  return (
    <Trouble source={data}>
      <Onward href={`/sources/${source.slug}/${part}`}>{label}</Onward>
    </Trouble>
  );
}

function Pending({ source }: { source: ListedSource }): ReactNode {
  const { slug, review } = source;
  const changes = useFollowing(source, showReview, { slug }).data?.changes?.changes ?? [];
  const named = changes
    .slice(0, MOST_CHANGES_NAMED)
    .map(({ kind, name, change }) => `${kind === 'instructions' ? kind : name} (${change})`);
  const rest = changes.length > named.length ? [`and ${changes.length - named.length} more`] : [];
  return (
    <Alert
      color="yellow"
      icon={<ShieldCheck />}
      title={review === 'trust' ? 'It waits for your trust' : 'Changes wait for your review'}
    >
      <Stack gap="xs" align="flex-start">
        {review === 'trust' ? (
          'Until then it starts nothing and contacts nobody.'
        ) : (
          <Exact>{[...named, ...rest].join(', ')}</Exact>
        )}
        <Onward href={`/review/${slug}`}>Review it</Onward>
      </Stack>
    </Alert>
  );
}

function Onward({ href, children }: { href: string; children: string }): ReactNode {
  const [path] = useLocation();
  return (
    path !== href && (
      <Button component={Link} href={href} size="xs" variant="default">
        {children}
      </Button>
    )
  );
}
