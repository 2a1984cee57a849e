import { type Caller, type Grant, SluiceError } from '@sluice/contracts';
import { newId } from '@sluice/runtime';
import type { EntityManager } from 'typeorm';
import { AgentRow } from './agent.row.ts';

/** The caller's agent of this name. A new one gets `firstGrants`; a known one keeps what it has. */
export async function ownAgent(
  manager: EntityManager,
  { workspace, person }: Caller,
  name: string,
  firstGrants: () => Grant[],
): Promise<{ agent: AgentRow; known: boolean }> {
  const known = await manager.findOneBy(AgentRow, { workspace, name });
  if (known?.ownerId === person.id) return { agent: known, known: true };
  if (known) {
    throw new SluiceError('forbidden', `The agent "${name}" belongs to someone else. Choose another name.`);
  }
  const agent: AgentRow = {
    id: newId('agent'),
    workspace,
    name,
    ownerId: person.id,
    grants: firstGrants(),
    createdAt: new Date().toISOString(),
    lastUsedAt: null,
  };
  await manager.insert(AgentRow, agent);
  return { agent, known: false };
}
