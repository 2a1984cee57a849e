import { Button } from '@mantine/core';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, Route, Switch } from 'wouter';
import { useIsAdmin } from '../shell/workspace.ts';
import { Page } from '../ui/page.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { AgentList } from './agent-list.tsx';
import { AllClients } from './clients.tsx';
import { ClientSetup } from './client-setup.tsx';
import { AllKeys } from './keys.tsx';

const TABS = [
  { href: '/agents', label: 'Agents' },
  { href: '/agents/keys', label: 'Keys' },
  { href: '/agents/clients', label: 'Clients' },
  { href: '/agents/set-up', label: 'Set up a client' },
];

export function AgentsPage(): ReactNode {
  const whose = useIsAdmin() ? "Everyone's agents in this workspace." : 'Your agents in this workspace.';
  return (
    <Page
      title="Agents"
      lead={`${whose} Each has its own grants, and its own name in the audit log.`}
      aside={
        <Button component={Link} href="/agents/new" leftSection={<Plus size={16} />}>
          New agent
        </Button>
      }
    >
      <Tabs label="Parts of Agents" tabs={TABS} />
      <Switch>
        <Route path="/agents/keys" component={AllKeys} />
        <Route path="/agents/clients" component={AllClients} />
        <Route path="/agents/set-up">
          <ClientSetup />
        </Route>
        <Route component={AgentList} />
      </Switch>
    </Page>
  );
}
