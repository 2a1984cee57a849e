import type { ConnectionStatus, SourceView } from '@sluice/contracts';
import type { ReactNode } from 'react';
import classes from './sources.module.css';

interface Standing {
  text: string;
  tone: 'good' | 'quiet' | 'waiting' | 'broken';
}

const STANDINGS: Record<ConnectionStatus, Standing> = {
  connected: { text: 'Connected', tone: 'good' },
  untested: { text: 'Not tested yet', tone: 'quiet' },
  needs_auth: { text: 'Needs credentials', tone: 'waiting' },
  local_disabled: { text: 'Processes are off', tone: 'waiting' },
  failed: { text: 'Failed', tone: 'broken' },
};

function standingOf({ enabled, review, connectionStatus }: SourceView): Standing {
  if (review === 'trust') return { text: 'Awaits review', tone: 'waiting' };
  if (!enabled) return { text: 'Off', tone: 'quiet' };
  if (review && connectionStatus === 'connected') return { text: 'Tools changed', tone: 'waiting' };
  return STANDINGS[connectionStatus];
}

export function needsAttention(source: SourceView): boolean {
  return ['waiting', 'broken'].includes(standingOf(source).tone);
}

export function Status({ source }: { source: SourceView }): ReactNode {
  const { text, tone } = standingOf(source);
  return (
    <span className={classes.status} data-tone={tone}>
      {text}
    </span>
  );
}
