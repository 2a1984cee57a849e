import { DEFAULT_WORKSPACE } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { Redirect, Route, Switch, useLocation } from 'wouter';
import { useIsAdmin } from '../shell/workspace.ts';
import { ForAdmins, NoSuchPage } from '../ui/not-found.tsx';
import { Page } from '../ui/page.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { Password } from './password.tsx';
import { People } from './people/people.tsx';
import { PersonPage } from './people/person-page.tsx';
import { Profiles } from './profiles.tsx';
import { useRunsInstall } from './runs-install.ts';
import { SignInApps } from './sign-in-apps.tsx';
import { Sso } from './sso.tsx';
import { Webhook } from './webhook.tsx';
import { Workspaces } from './workspaces.tsx';

const PARTS = [
  { href: '/settings/people', label: 'People', who: 'admin', Part: People },
  { href: '/settings/workspaces', label: 'Workspaces', who: 'anyone', Part: Workspaces },
  { href: '/settings/profiles', label: 'Profiles', who: 'anyone', Part: Profiles },
  { href: '/settings/sign-in-apps', label: 'Sign-in apps', who: 'admin', Part: SignInApps },
  { href: '/settings/sso', label: 'Single sign-on', who: 'installAdmin', Part: Sso },
  { href: '/settings/webhook', label: 'Webhook', who: 'admin', Part: Webhook },
  { href: '/settings/password', label: 'Password', who: 'anyone', Part: Password },
] as const;

/** The pages at and under `/settings`. */
export default function SettingsRoutes(): ReactNode {
  const [path] = useLocation();
  const admin = useIsAdmin();
  const may = { anyone: true, admin, installAdmin: useRunsInstall() && admin };
  const tabs = PARTS.filter(({ who }) => may[who]);
  const current = PARTS.find(({ href }) => href === path.replace(/\/$/, ''));
  if (current && !may[current.who]) {
    return <ForAdmins title={admin ? `This page is for admins of ${DEFAULT_WORKSPACE}` : undefined} />;
  }
  if (current) {
    return (
      <Page title="Settings">
        <Tabs label="Parts of Settings" tabs={tabs} />
        <current.Part />
      </Page>
    );
  }
  return (
    <Switch>
      <Route path="/settings">
        <Redirect to={tabs[0]!.href} replace />
      </Route>
      <Route path="/settings/people/:name">
        {({ name }) => (admin ? <PersonPage key={name} name={name} /> : <ForAdmins />)}
      </Route>
      <Route component={NoSuchPage} />
    </Switch>
  );
}
