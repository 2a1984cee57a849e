import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DEFAULT_WORKSPACE } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { ownerTokenFile, Settings, sha256 } from '@sluice/runtime';
import type { EntityManager } from 'typeorm';
import { CredentialRow } from '../credentials/credential.row.ts';
import { issueCredential } from '../credentials/issue-credential.ts';
import { AuthRevision } from '../storage/auth-revision.ts';
import { MembershipRow, newMembership } from './membership.row.ts';
import { createPerson, findOwner } from './people.store.ts';

/** Makes the first person, and keeps a token of the owner's in the home. Deleting that file replaces the token. */
@Injectable()
export class FirstOwner implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly revision: AuthRevision,
    private readonly settings: Settings,
  ) {}

  async onModuleInit(): Promise<void> {
    const { home, keepsFolders } = this.settings;
    const file = ownerTokenFile(home);
    const isKnown = (manager: EntityManager): Promise<boolean> => {
      // A replica with a name, and perhaps a home, of its own must not retire the keeper's token.
      if (!keepsFolders) return manager.existsBy(CredentialRow, { kind: 'host' });
      const tokenHash = sha256(existsSync(file) ? readFileSync(file, 'utf8').trim() : '');
      return manager.existsBy(CredentialRow, { tokenHash });
    };
    if (await this.database.read(isKnown)) return;

    // The file is read and written within the turn, since replicas that start together share it.
    await this.revision.change(async (manager) => {
      if (await isKnown(manager)) return;
      const personId = await this.findOrCreate(manager);
      await manager.delete(CredentialRow, { kind: 'host' });
      const { token } = await issueCredential(manager, 'host', { personId });
      writeFileSync(file, `${token}\n`, { mode: 0o600 });
    });
  }

  private async findOrCreate(manager: EntityManager): Promise<string> {
    const owner = await findOwner(manager);
    if (owner) return owner.id;
    const { id } = await createPerson(manager, 'owner', null);
    await manager.insert(MembershipRow, newMembership(DEFAULT_WORKSPACE, id, 'admin'));
    return id;
  }
}
