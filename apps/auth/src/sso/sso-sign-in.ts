import { Injectable } from '@nestjs/common';
import {
  type finishSso,
  type InputOf,
  type OutputOf,
  PersonName,
  type Session,
  SluiceError,
  type startSso,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { newId, newSecret, Settings } from '@sluice/runtime';
import type { EntityManager } from 'typeorm';
import { claimUse, type Counter } from '../counts/counts.ts';
import { networkOf } from '../counts/network-of.ts';
import { MembershipRow, newMembership } from '../people/membership.row.ts';
import { createPerson, personNamed } from '../people/people.store.ts';
import { PersonRow } from '../people/person.row.ts';
import { openSession } from '../sign-in/session.store.ts';
import type { Claims } from './relying-party.ts';
import { SsoSettings } from './sso-settings.ts';

@Injectable()
export class SsoSignIn {
  constructor(
    private readonly sso: SsoSettings,
    private readonly database: Database,
    private readonly settings: Settings,
  ) {}

  async start({ address, publicUrl }: InputOf<typeof startSso>): Promise<OutputOf<typeof startSso>> {
    await this.count(address);
    const verifier = newSecret();
    return { url: (await this.sso.open(publicUrl)).party.signInUrl(verifier), verifier };
  }

  async finish({ input, address, publicUrl }: InputOf<typeof finishSso>): Promise<Session> {
    await this.count(address);
    const { row, party } = await this.sso.open(publicUrl);
    const claims = await party.claimsOf(input.query, input.verifier);
    const email = allowedAddress(claims, row.domains);
    const { identity: ssoIdentity } = claims;
    return this.database.write(async (manager) => {
      let person = await manager.findOneBy(PersonRow, { ssoIdentity });
      if (!person) {
        person = await createPerson(manager, await freeName(manager, email), null, ssoIdentity);
        await manager.insert(MembershipRow, newMembership(row.workspace, person.id, 'member'));
      } else if (!(await manager.existsBy(MembershipRow, { personId: person.id }))) {
        const nextStep = `To let you back in, an admin runs: sluice person add "${person.name}"`;
        throw new SluiceError('sso_refused', `You were removed from this Sluice. ${nextStep}`, { email });
      }
      return openSession(manager, person, 'browser');
    });
  }

  private async count(address: string): Promise<void> {
    const counter: Counter = {
      id: `sso ${networkOf(address)}`,
      limit: 'oauthRequestsPerAddress',
      of: 'sign-ins from this address',
    };
    const refusal = await this.database.write((manager) => claimUse(manager, counter, this.settings.limits));
    if (refusal) throw refusal;
  }
}

function allowedAddress({ email, isVerified }: Claims, domains: string[]): string {
  // ASCII only: some other letters turn into ASCII ones in lower case.
  const domain = typeof email === 'string' && /^[^@]{1,64}@([a-zA-Z0-9.-]{1,253})$/.exec(email)?.[1];
  if (!domain || !isVerified)
    throw new SluiceError('sso_refused', 'The provider vouches for no verified e-mail address of yours.');
  if (domains.includes(domain.toLowerCase())) return email;
  throw new SluiceError('sso_refused', `Addresses at ${domain} may not sign in here.`, { email });
}

/** A name never joins two accounts: anyone with an invitation can call themselves by someone else's address. */
async function freeName(manager: EntityManager, email: string): Promise<string> {
  const name = email.toLowerCase().replace(/[^a-z0-9.@-]/g, '_');
  if (PersonName.safeParse(name).success && !(await personNamed(manager, name))) return name;
  return `${name.replace(/^[^a-z0-9]+/, '').slice(0, 55)} ${newId('').slice(-6)}`;
}
