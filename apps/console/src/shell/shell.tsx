import { Badge } from '@mantine/core';
import { listReviews } from '@sluice/contracts';
import { Activity, Bot, Inbox, Library, type LucideIcon, Plug, Settings, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useRoute } from 'wouter';
import { type List, useList } from '../api/hooks.ts';
import { useWaitingCalls } from '../approvals/waiting-calls.ts';
import { Brand } from '../ui/brand.tsx';
import { type Account, AccountMenu } from './account-menu.tsx';
import classes from './shell.module.css';
import { useIsAdmin } from './workspace.ts';

export function Shell({ children, ...account }: Account & { children: ReactNode }): ReactNode {
  const isAdmin = useIsAdmin();
  return (
    <div className={classes.shell}>
      <header className={classes.side}>
        <Brand className={classes.brand} />
        <nav className={classes.nav}>
          <NavigationLink href="/sources" icon={Plug}>
            <span>
              <span className={classes.whereItFits}>Connected </span>Tools
            </span>
          </NavigationLink>
          <NavigationLink href="/approvals" icon={Inbox}>
            Approvals <WaitingCalls />
          </NavigationLink>
          {isAdmin && (
            <NavigationLink href="/review" icon={ShieldCheck}>
              Review <WaitingReviews />
            </NavigationLink>
          )}
          <NavigationLink href="/agents" icon={Bot}>
            Agents
          </NavigationLink>
          {isAdmin && (
            <NavigationLink href="/activity" icon={Activity}>
              Activity
            </NavigationLink>
          )}
          <NavigationLink href="/libraries" icon={Library}>
            Libraries
          </NavigationLink>
          <NavigationLink href="/settings" icon={Settings}>
            Settings
          </NavigationLink>
        </nav>
        <AccountMenu {...account} />
      </header>
      <main className={classes.main}>{children}</main>
    </div>
  );
}

interface NavigationLinkProps {
  href: string;
  icon: LucideIcon;
  children: ReactNode;
}

function NavigationLink({ href, icon: Icon, children }: NavigationLinkProps): ReactNode {
  const [isCurrent] = useRoute(`${href}/*?`);
  return (
    <Link
      href={href}
      aria-current={isCurrent ? 'page' : undefined}
      className={`${classes.link} mantine-focus-auto`}
    >
      <Icon size={18} />
      {children}
    </Link>
  );
}

function WaitingCalls(): ReactNode {
  return <Count of={useWaitingCalls()} />;
}

function WaitingReviews(): ReactNode {
  return <Count of={useList(listReviews, {})} />;
}

function Count({ of: { data = [], hasNextPage } }: { of: List<unknown> }): ReactNode {
  if (data.length === 0) return null;
  return (
    <Badge variant="filled" radius="xl" px={7} className={classes.count}>
      {data.length}
      {hasNextPage && '+'}
    </Badge>
  );
}
