import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  type AgentView,
  type Caller,
  type GrantView,
  isFound,
  type OutputOf,
  type Page,
  pageOf,
  type SearchedPage,
  type showAgent,
  SluiceError,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { type EntityManager, In } from 'typeorm';
import { CredentialRow, statusOf } from '../credentials/credential.row.ts';
import { MembershipRow } from '../people/membership.row.ts';
import { namesOf } from '../people/people.store.ts';
import { AuthRevision } from '../storage/auth-revision.ts';
import { AgentRow, managedBy } from './agent.row.ts';
import { SourceSlugs } from './source-slugs.ts';

@Injectable()
export class Agents {
  constructor(
    private readonly database: Database,
    private readonly revision: AuthRevision,
    private readonly bus: Bus,
  ) {}

  async list(caller: Caller, page: SearchedPage): Promise<Page<AgentView>> {
    const slugs = await SourceSlugs.load(this.bus, caller.workspace);
    return this.database.read(async (manager) => {
      const agents = await manager.findBy(AgentRow, managedBy(caller));
      const owners = await ownersOf(manager, agents);
      const found = agents.filter(({ name, ownerId }) => isFound(page.search, name, owners.get(ownerId)!));
      const { items, nextCursor } = pageOf(found, ({ name }) => name, page);
      return { items: await viewsOf(manager, items, slugs), nextCursor };
    });
  }

  async show(caller: Caller, name: string): Promise<OutputOf<typeof showAgent>> {
    const { workspace } = caller;
    const slugs = await SourceSlugs.load(this.bus, workspace);
    return this.database.read(async (manager) => {
      const agent = await findAgent(manager, caller, name);
      const [view] = await viewsOf(manager, [agent], slugs);
      const { grants } = await manager.findOneByOrFail(MembershipRow, { workspace, personId: agent.ownerId });
      return { ...view!, ownerGrants: slugs.toViews(grants) };
    });
  }

  async setGrants(caller: Caller, name: string, views: GrantView[]): Promise<AgentView> {
    const slugs = await SourceSlugs.load(this.bus, caller.workspace);
    return this.revision.change(async (manager) => {
      const agent = await findAgent(manager, caller, name);
      agent.grants = slugs.toGrants(views);
      await manager.update(AgentRow, { id: agent.id }, { grants: agent.grants });
      return (await viewsOf(manager, [agent], slugs))[0]!;
    });
  }

  remove(caller: Caller, name: string): Promise<{ name: string }> {
    return this.revision.change(async (manager) => {
      const { id } = await findAgent(manager, caller, name);
      await manager.delete(CredentialRow, { agentId: id });
      await manager.delete(AgentRow, { id });
      return { name };
    });
  }
}

export async function findAgent(manager: EntityManager, caller: Caller, name: string): Promise<AgentRow> {
  const agent = await manager.findOneBy(AgentRow, { ...managedBy(caller), name });
  if (agent) return agent;
  throw new SluiceError('agent_not_found', `There is no agent "${name}". See: sluice agent list`);
}

function ownersOf(manager: EntityManager, agents: AgentRow[]): Promise<Map<string, string>> {
  return namesOf(
    manager,
    agents.map(({ ownerId }) => ownerId),
  );
}

async function viewsOf(manager: EntityManager, agents: AgentRow[], slugs: SourceSlugs): Promise<AgentView[]> {
  const owners = await ownersOf(manager, agents);
  const counts = new Map<string | null, { activeKeys: number; connectedClients: number }>(
    agents.map(({ id }) => [id, { activeKeys: 0, connectedClients: 0 }]),
  );
  for (const row of await manager.findBy(CredentialRow, { agentId: In(agents.map(({ id }) => id)) })) {
    if (statusOf(row) === 'active')
      counts.get(row.agentId)![row.kind === 'key' ? 'activeKeys' : 'connectedClients']++;
  }
  return agents.map(({ id, name, ownerId, grants, createdAt, lastUsedAt }) => ({
    name,
    owner: owners.get(ownerId)!,
    grants: slugs.toViews(grants),
    ...counts.get(id)!,
    createdAt,
    lastUsedAt,
  }));
}
