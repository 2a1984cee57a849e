import { Injectable } from '@nestjs/common';
import {
  type Caller,
  type changePassword,
  type createSession,
  type InputOf,
  type OutputOf,
  type Session,
  SluiceError,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import type { EntityManager } from 'typeorm';
import { CredentialRow } from '../credentials/credential.row.ts';
import { PersonRow } from '../people/person.row.ts';
import { AuthRevision } from '../storage/auth-revision.ts';
import { Passwords } from './passwords.ts';
import { hashPassword } from './scrypt.ts';
import { ANY_SESSION, openSession, setPassword } from './session.store.ts';

@Injectable()
export class Sessions {
  constructor(
    private readonly database: Database,
    private readonly revision: AuthRevision,
    private readonly passwords: Passwords,
  ) {}

  async create({ input, address }: InputOf<typeof createSession>): Promise<Session> {
    const person = await this.passwords.check({ name: input.name, password: input.password, address });
    const refusal = new SluiceError('sign_in_failed', 'The name or the password is wrong.');
    if (!person) throw refusal;
    return this.database.write(async (manager) => {
      if (!(await holdPassword(manager, person))) throw refusal;
      return openSession(manager, person, input.session);
    });
  }

  end({ credentialId, person }: Caller): Promise<{ person: string }> {
    return this.revision.change(async (manager) => {
      const { affected } = await manager.delete(CredentialRow, { id: credentialId, kind: ANY_SESSION });
      if (affected) return { person: person.name };
      throw new SluiceError(
        'forbidden',
        "The home's own token is not a session. To replace it, delete owner.token and restart Sluice.",
      );
    });
  }

  async hasPassword({ person: { id } }: Caller): Promise<boolean> {
    const person = await this.database.read((manager) => manager.findOneBy(PersonRow, { id }));
    return Boolean(person?.passwordHash);
  }

  async changePassword({
    caller,
    input,
    address,
  }: InputOf<typeof changePassword>): Promise<OutputOf<typeof changePassword>> {
    const { name } = caller.person;
    const person = await this.passwords.check({ name, password: input.currentPassword, address });
    const refusal = new SluiceError(
      'sign_in_failed',
      (await this.hasPassword(caller))
        ? 'The current password is wrong.'
        : 'You have no password yet. To set a first one, use the link that `sluice start` prints, or ask an admin for a reset link.',
    );
    if (person?.id !== caller.person.id) throw refusal;
    const passwordHash = await hashPassword(input.password);
    return this.revision.change(async (manager) => {
      if (!(await holdPassword(manager, person))) throw refusal;
      return {
        person: name,
        sessionsEnded: await setPassword(manager, person.id, passwordHash, caller.credentialId),
      };
    });
  }
}

/** False if the password changed while it was being checked. As a write, it also makes a later change wait. */
async function holdPassword(manager: EntityManager, { id, passwordHash }: PersonRow): Promise<boolean> {
  const { affected } = await manager.update(PersonRow, { id, passwordHash }, { passwordHash });
  return affected === 1;
}
