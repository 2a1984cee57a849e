import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { Page } from './page.tsx';

export function NotFound({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Page title={title} lead={children}>
      <Anchor component={Link} href="/" size="sm">
        Go to the start page
      </Anchor>
    </Page>
  );
}

export function NoSuchPage(): ReactNode {
  return <NotFound title="No such page">Check that the link is whole.</NotFound>;
}

export function ForAdmins({ title = 'This page is for admins' }: { title?: string }): ReactNode {
  return <NotFound title={title}>Send this page's address to an admin of the workspace.</NotFound>;
}
