import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  type Caller,
  type ClientView,
  type CredentialPage,
  DEFAULT_PROFILE,
  type GrantView,
  isFound,
  type Page,
  pageOf,
  SluiceError,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { type EntityManager, IsNull, LessThan } from 'typeorm';
import { AgentRow } from '../agents/agent.row.ts';
import { ownAgent } from '../agents/own-agent.ts';
import { SourceSlugs } from '../agents/source-slugs.ts';
import { type ConnectedClient, CredentialRow, statusOf } from '../credentials/credential.row.ts';
import { heldCredentials } from '../credentials/held-credentials.ts';
import { issueCredential } from '../credentials/issue-credential.ts';
import { namesOf } from '../people/people.store.ts';
import { AuthRevision } from '../storage/auth-revision.ts';
import { LIFETIME_SECONDS } from './lifetimes.ts';
import { recordId, RecordRow, timeIn } from './record.row.ts';

interface Terms {
  requestId: string;
  client: ConnectedClient;
  agent: string;
  scope: GrantView[];
  profile?: string;
}

/** A connection is what one consent gives one client: a credential of an agent, for which tokens come and go. */
@Injectable()
export class Connections {
  constructor(
    private readonly database: Database,
    private readonly revision: AuthRevision,
    private readonly bus: Bus,
  ) {}

  /** Uses up the request, unless the terms are refused. Answers with the credential's id. */
  async open(caller: Caller, { requestId, client, profile, ...terms }: Terms): Promise<string> {
    const scope = (await SourceSlugs.load(this.bus, caller.workspace)).toGrants(terms.scope);
    return this.database.write(async (manager) => {
      const request = { id: recordId('Interaction', requestId), consumedAt: IsNull() };
      const { affected } = await manager.update(RecordRow, request, { consumedAt: timeIn(0) });
      if (!affected) throw noSuchRequest();
      await manager.delete(CredentialRow, { kind: 'oauth', expiresAt: LessThan(timeIn(0)) });
      await manager.update(RecordRow, { id: recordId('Client', client.id) }, { expiresAt: null });
      const { agent } = await ownAgent(manager, caller, terms.agent, () => scope);
      // The credential's own token is dropped here: only access tokens ever stand for it.
      const { row } = await issueCredential(manager, 'oauth', {
        personId: caller.person.id,
        agentId: agent.id,
        scope,
        profile,
        client,
        expiresInSeconds: LIFETIME_SECONDS.code,
      });
      return row.id;
    });
  }

  async list(caller: Caller, page: CredentialPage): Promise<Page<ClientView>> {
    const views = await this.viewsFor(caller, page.agent);
    const found = views.filter(({ client, agent, owner }) => isFound(page.search, client, agent, owner));
    return pageOf(found, ({ createdAt, id }) => createdAt + id, page);
  }

  async disconnect(caller: Caller, id: string): Promise<ClientView> {
    const view = (await this.viewsFor(caller)).find((each) => each.id === id);
    if (!view) throw new SluiceError('client_not_found', `There is no client ${id}. See: sluice client list`);
    await this.revision.change((manager) => endConnection(manager, id));
    return view;
  }

  /** Under whose name to record what happened to a connection. The caller holds no grants. */
  holderOf(credentialId: string): Promise<Caller | undefined> {
    return this.database.read(async (manager) => {
      const row = await manager.findOneBy(CredentialRow, { id: credentialId });
      if (!row) return undefined;
      const { id, name, workspace, ownerId } = await manager.findOneByOrFail(AgentRow, { id: row.agentId! });
      const owner = (await namesOf(manager, [ownerId])).get(ownerId)!;
      const person = { id: ownerId, name: owner, role: 'member' } as const;
      return { workspace, credentialId, person, agent: { id, name }, profile: DEFAULT_PROFILE, grants: [[]] };
    });
  }

  private async viewsFor(caller: Caller, name?: string): Promise<ClientView[]> {
    const slugs = await SourceSlugs.load(this.bus, caller.workspace);
    const held = await this.database.read((manager) => heldCredentials(manager, caller, 'oauth', name));
    return held
      .filter(({ row }) => statusOf(row) === 'active')
      .map(({ row, agent, owner }) => ({
        id: row.id,
        client: row.client!.name,
        redirectHost: row.client!.redirectHost,
        resource: row.client!.resource,
        agent,
        owner,
        scope: slugs.toViews(row.scope!),
        profile: row.profile,
        createdAt: row.createdAt,
        expiresAt: row.expiresAt!,
        lastUsedAt: row.lastUsedAt,
      }));
  }
}

export async function endConnection(manager: EntityManager, id: string): Promise<void> {
  await manager.update(CredentialRow, { id, revokedAt: IsNull() }, { revokedAt: timeIn(0) });
  await manager.delete(RecordRow, { credentialId: id });
}

export function noSuchRequest(): SluiceError {
  return new SluiceError(
    'consent_not_found',
    'This request has expired or was answered already. Connect again from your client.',
  );
}
