import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  assertRunsInstall,
  type Caller,
  DEFAULT_WORKSPACE,
  deleteSecrets,
  type InputOf,
  openSecrets,
  type SecretBinding,
  type setSso,
  SluiceError,
  type SsoView,
  storeSecrets,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { LRUCache } from 'lru-cache';
import { In, IsNull } from 'typeorm';
import { CredentialRow } from '../credentials/credential.row.ts';
import { PersonRow } from '../people/person.row.ts';
import { ANY_SESSION } from '../sign-in/session.store.ts';
import { AuthRevision } from '../storage/auth-revision.ts';
import type { RelyingParty } from './relying-party.ts';
import { SSO_ID, SsoRow } from './sso.row.ts';

const DISCOVERY_KEPT_MS = 600_000;
const ACT = 'manages single sign-on';

type Registration = Pick<SsoRow, 'issuer' | 'clientId'>;

/** The install's sign-on provider. Only the vault keeps its client secret. */
@Injectable()
export class SsoSettings {
  private readonly parties = new LRUCache<string, RelyingParty>({ max: 1, ttl: DISCOVERY_KEPT_MS });

  constructor(
    private readonly database: Database,
    private readonly revision: AuthRevision,
    private readonly bus: Bus,
  ) {}

  find(): Promise<SsoRow | null> {
    return this.database.read((manager) => manager.findOneBy(SsoRow, { id: SSO_ID }));
  }

  async show(caller: Caller, publicUrl: string): Promise<SsoView> {
    assertRunsInstall(caller, ACT);
    const row = await this.find();
    const provider = row && {
      issuer: row.issuer,
      clientId: row.clientId,
      domains: row.domains,
      workspace: row.workspace,
    };
    return { redirectUri: redirectUriAt(publicUrl), provider };
  }

  /** A provider that does not answer changes nothing. */
  async set({ caller, input, publicUrl }: InputOf<typeof setSso>): Promise<SsoView> {
    assertRunsInstall(caller, ACT);
    const { issuer, clientId, clientSecret, domains } = input;
    const row = { id: SSO_ID, issuer, clientId, domains: [...new Set(domains)], workspace: caller.workspace };
    await discover(row, clientSecret, publicUrl);
    await this.bus.request(storeSecrets, { ...bindingOf(row), secrets: { clientSecret } });
    await this.database.write((manager) => manager.upsert(SsoRow, row, ['id']));
    return this.show(caller, publicUrl);
  }

  async clear(caller: Caller, publicUrl: string): Promise<SsoView> {
    assertRunsInstall(caller, ACT);
    await this.revision.change(async (manager) => {
      await manager.delete(SsoRow, { id: SSO_ID });
      const people = await manager.findBy(PersonRow, { passwordHash: IsNull() });
      await manager.delete(CredentialRow, { kind: ANY_SESSION, personId: In(people.map(({ id }) => id)) });
    });
    await this.bus.request(deleteSecrets, { workspace: DEFAULT_WORKSPACE, sourceId: SSO_ID });
    return this.show(caller, publicUrl);
  }

  async open(publicUrl: string): Promise<{ row: SsoRow; party: RelyingParty }> {
    const row = await this.find();
    const { clientSecret } = row ? await this.bus.request(openSecrets, bindingOf(row)) : {};
    if (!row || !clientSecret)
      throw new SluiceError('sso_not_set', 'Single sign-on is off. An admin runs: sluice sso set');
    const key = JSON.stringify([row.issuer, row.clientId, clientSecret, publicUrl]);
    if (!this.parties.has(key)) this.parties.set(key, await discover(row, clientSecret, publicUrl));
    return { row, party: this.parties.get(key, { allowStale: true })! };
  }
}

async function discover(row: Registration, clientSecret: string, publicUrl: string): Promise<RelyingParty> {
  const { RelyingParty } = await import('./relying-party.ts');
  return RelyingParty.discover(row, clientSecret, redirectUriAt(publicUrl));
}

function redirectUriAt(publicUrl: string): string {
  return `${publicUrl}/sso`;
}

function bindingOf({ issuer, clientId }: Registration): SecretBinding {
  return {
    workspace: DEFAULT_WORKSPACE,
    sourceId: SSO_ID,
    ownerId: null,
    destination: JSON.stringify([issuer, clientId]),
  };
}
