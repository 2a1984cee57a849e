import type { Caller } from '@sluice/contracts';
import type { EntityManager } from 'typeorm';
import { AgentRow, managedBy } from '../agents/agent.row.ts';
import { namesOf } from '../people/people.store.ts';
import { CredentialRow } from './credential.row.ts';

export interface HeldCredential {
  row: CredentialRow;
  agent: string;
  owner: string;
}

/** The keys or connections of the agents that the caller manages, or of one of them. */
export async function heldCredentials(
  manager: EntityManager,
  caller: Caller,
  kind: 'key' | 'oauth',
  name?: string,
): Promise<HeldCredential[]> {
  const agents = await manager.find(AgentRow, {
    where: { ...managedBy(caller), ...(name && { name }) },
    select: { id: true, name: true },
  });
  const names = new Map<string | null, string>(agents.map((agent) => [agent.id, agent.name]));
  const join = `agent.id = credential.agentId AND agent.workspace = :workspace${name ? ' AND agent.name = :name' : ''}`;
  const all = await manager
    .createQueryBuilder(CredentialRow, 'credential')
    .innerJoin(AgentRow, 'agent', join, { workspace: caller.workspace, name })
    .where({ kind })
    .getMany();
  const rows = all.filter(({ agentId }) => names.has(agentId));
  const owners = await namesOf(
    manager,
    rows.map(({ personId }) => personId),
  );
  return rows.map((row) => ({ row, agent: names.get(row.agentId)!, owner: owners.get(row.personId)! }));
}
