import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  type Caller,
  isFound,
  type MemberView,
  type OutputOf,
  type Page,
  pageOf,
  type removeMember,
  type SearchedPage,
  SluiceError,
  type Terms,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { type EntityManager, In, Not } from 'typeorm';
import { AgentRow } from '../agents/agent.row.ts';
import { SourceSlugs } from '../agents/source-slugs.ts';
import { CredentialRow } from '../credentials/credential.row.ts';
import { LinkRow } from '../links/link.row.ts';
import { SsoRow } from '../sso/sso.row.ts';
import { AuthRevision } from '../storage/auth-revision.ts';
import { findMember, join } from './members.store.ts';
import { defaultGrants, MembershipRow, newMembership } from './membership.row.ts';
import { administers, namesOf, personNamed } from './people.store.ts';
import { PersonRow } from './person.row.ts';

/** What an admin does with the people of a workspace. */
@Injectable()
export class Members {
  constructor(
    private readonly database: Database,
    private readonly revision: AuthRevision,
    private readonly bus: Bus,
  ) {}

  async list({ workspace }: Caller, page: SearchedPage): Promise<Page<MemberView>> {
    const slugs = await SourceSlugs.load(this.bus, workspace);
    return this.database.read(async (manager) => {
      const rows = await manager.findBy(MembershipRow, { workspace });
      const names = await namesOf(
        manager,
        rows.map(({ personId }) => personId),
      );
      const found = rows.filter(({ personId }) => isFound(page.search, names.get(personId)!));
      const { items, nextCursor } = pageOf(found, ({ createdAt, personId }) => createdAt + personId, page);
      return { items: items.map((row) => viewOf(names.get(row.personId)!, row, slugs)), nextCursor };
    });
  }

  async show({ workspace }: Caller, name: string): Promise<MemberView> {
    const slugs = await SourceSlugs.load(this.bus, workspace);
    const { person, membership } = await this.database.read((manager) =>
      findMember(manager, workspace, name),
    );
    return viewOf(person.name, membership, slugs);
  }

  async addFounder(workspace: string, personId: string): Promise<void> {
    await this.revision.change((manager) =>
      manager.upsert(MembershipRow, newMembership(workspace, personId, 'admin'), ['workspace', 'personId']),
    );
  }

  async add(caller: Caller, name: string, { role, grants }: Terms): Promise<MemberView> {
    const slugs = await SourceSlugs.load(this.bus, caller.workspace);
    return this.revision.change(async (manager) => {
      const person = await personNamed(manager, name);
      if (!person || !(await mayAdd(manager, caller, person.id))) {
        throw new SluiceError(
          'person_not_found',
          `There is no "${name}" in a workspace that you administer. Invite them with: sluice invitation create`,
        );
      }
      const membership = newMembership(caller.workspace, person.id, role, grants && slugs.toGrants(grants));
      await join(manager, person.name, membership);
      return viewOf(person.name, membership, slugs);
    });
  }

  async change({ workspace }: Caller, name: string, terms: Partial<Terms>): Promise<MemberView> {
    const slugs = await SourceSlugs.load(this.bus, workspace);
    return this.revision.change(async (manager) => {
      const { person, membership } = await findMember(manager, workspace, name);
      const { role = membership.role } = terms;
      if (role === 'member') await stepDown(manager, person.name, membership);
      const unlessGiven = role === membership.role ? membership.grants : defaultGrants(role);
      const grants = terms.grants ? slugs.toGrants(terms.grants) : unlessGiven;
      await manager.update(MembershipRow, { workspace, personId: person.id }, { role, grants });
      return viewOf(person.name, { role, grants, createdAt: membership.createdAt }, slugs);
    });
  }

  /** With their last workspace, a person loses their account and its sessions too. */
  remove({ workspace }: Caller, name: string): Promise<OutputOf<typeof removeMember>> {
    return this.revision.change(async (manager) => {
      const { person, membership } = await findMember(manager, workspace, name);
      const personId = person.id;
      await stepDown(manager, person.name, membership);
      const agents = await manager.findBy(AgentRow, { workspace, ownerId: personId });
      await manager.delete(CredentialRow, { agentId: In(agents.map(({ id }) => id)) });
      await manager.delete(AgentRow, { workspace, ownerId: personId });
      await manager.delete(MembershipRow, { workspace, personId });
      if (!(await manager.existsBy(MembershipRow, { personId }))) {
        await manager.delete(CredentialRow, { personId });
        await manager.delete(LinkRow, { personId });
        // Who they are to the sign-on provider is kept, or their next sign-in would make them a member again.
        if (person.ssoIdentity) await manager.update(PersonRow, { id: personId }, { passwordHash: null });
        else await manager.delete(PersonRow, { id: personId });
      }
      return { name: person.name, agentsRemoved: agents.length };
    });
  }
}

/** Someone in no workspace was removed, and comes back only where single sign-on would have put them. */
async function mayAdd(
  manager: EntityManager,
  { person, workspace }: Caller,
  personId: string,
): Promise<boolean> {
  const theirs = await administers(manager, person.id, personId);
  return theirs.length > 0 ? theirs.includes(true) : manager.existsBy(SsoRow, { workspace });
}

/** Refuses for the last admin. Anyone else's invitations go, or they could let themselves back in. */
async function stepDown(manager: EntityManager, name: string, membership: MembershipRow): Promise<void> {
  const { workspace, personId } = membership;
  if (!(await manager.existsBy(MembershipRow, { workspace, role: 'admin', personId: Not(personId) }))) {
    throw new SluiceError(
      'last_admin',
      `${name} is the last admin of "${workspace}". First make someone else one: sluice person role NAME admin`,
    );
  }
  await manager.delete(LinkRow, { purpose: 'invite', workspace, issuerId: personId });
}

function viewOf(
  name: string,
  { role, grants, createdAt }: Omit<MembershipRow, 'workspace' | 'personId'>,
  slugs: SourceSlugs,
): MemberView {
  return { name, role, grants: slugs.toViews(grants), joinedAt: createdAt };
}
