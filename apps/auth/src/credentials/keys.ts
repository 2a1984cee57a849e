import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  type Caller,
  type createKey,
  type CredentialPage,
  type GrantView,
  type InputOf,
  isFound,
  type KeyView,
  type OutputOf,
  type Page,
  pageOf,
  type Role,
  SluiceError,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { AgentRow, managedBy } from '../agents/agent.row.ts';
import { ownAgent } from '../agents/own-agent.ts';
import { SourceSlugs } from '../agents/source-slugs.ts';
import { namesOf } from '../people/people.store.ts';
import { AuthRevision } from '../storage/auth-revision.ts';
import { CredentialRow, statusOf } from './credential.row.ts';
import { type HeldCredential, heldCredentials } from './held-credentials.ts';
import { issueCredential } from './issue-credential.ts';

type KeyRequest = InputOf<typeof createKey>['input'];

@Injectable()
export class Keys {
  constructor(
    private readonly database: Database,
    private readonly revision: AuthRevision,
    private readonly bus: Bus,
  ) {}

  /** A new agent gets what is asked for as its grants. For a known agent that only narrows this key. */
  async create(caller: Caller, request: KeyRequest): Promise<OutputOf<typeof createKey>> {
    const { workspace, person } = caller;
    const { agent: name, role, sources, path, tools, profile, expiresInSeconds } = request;
    const slugs = await SourceSlugs.load(this.bus, workspace);
    const asked = (byDefault: Role): GrantView[] =>
      [...new Set(sources ?? [null])].map((source) => ({ source, role: role ?? byDefault, path, tools }));

    return this.database.write(async (manager) => {
      const { agent, known } = await ownAgent(manager, caller, name, () => slugs.toGrants(asked('explorer')));
      const scope =
        known && (role ?? sources ?? path ?? tools) ? slugs.toGrants(asked('operator')) : undefined;
      const terms = { personId: person.id, agentId: agent.id, scope, profile, expiresInSeconds };
      const { token, row } = await issueCredential(manager, 'key', terms);
      const agentGrants = slugs.toViews(agent.grants);
      return {
        ...viewOf({ row, agent: name, owner: person.name }, slugs),
        key: token,
        agentCreated: !known,
        agentGrants,
      };
    });
  }

  async list(caller: Caller, page: CredentialPage): Promise<Page<KeyView>> {
    const slugs = await SourceSlugs.load(this.bus, caller.workspace);
    const held = await this.database.read((manager) => heldCredentials(manager, caller, 'key', page.agent));
    const keys = held
      .filter(({ row, agent, owner }) => isFound(page.search, agent, owner, row.id, `…${row.endsIn}`))
      .map((key) => viewOf(key, slugs));
    return pageOf(keys, ({ createdAt, id }) => createdAt + id, page);
  }

  async revoke(caller: Caller, id: string): Promise<KeyView> {
    const revoked = await this.revision.change(async (manager) => {
      const key = await manager.findOneBy(CredentialRow, { id });
      const holder =
        key?.agentId && (await manager.findOneBy(AgentRow, { ...managedBy(caller), id: key.agentId }));
      if (!key || !holder)
        throw new SluiceError('key_not_found', `There is no key ${id}. See: sluice key list`);
      key.revokedAt ??= new Date().toISOString();
      await manager.update(CredentialRow, { id }, { revokedAt: key.revokedAt });
      const owner = (await namesOf(manager, [key.personId])).get(key.personId)!;
      return { row: key, agent: holder.name, owner };
    });
    return viewOf(revoked, await SourceSlugs.load(this.bus, caller.workspace));
  }
}

function viewOf({ row, agent, owner }: HeldCredential, slugs: SourceSlugs): KeyView {
  const { id, scope, profile, createdAt, expiresAt, lastUsedAt } = row;
  return {
    id,
    agent,
    owner,
    endsIn: row.endsIn!,
    status: statusOf(row),
    scope: scope && slugs.toViews(scope),
    profile,
    createdAt,
    expiresAt,
    lastUsedAt,
  };
}
