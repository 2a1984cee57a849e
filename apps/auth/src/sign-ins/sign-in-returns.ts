import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  adoptSignIn,
  type completeSignIn,
  DEFAULT_PROFILE,
  type findSignInAttempt,
  type InputOf,
  type OutputOf,
  type SignInView,
  SluiceError,
} from '@sluice/contracts';
import { Database, mayHaveCommitted } from '@sluice/database';
import { log, newId, sha256, toSluiceError } from '@sluice/runtime';
import { type EntityManager, MoreThan, Not } from 'typeorm';
import { MembershipRow } from '../people/membership.row.ts';
import { PersonRow } from '../people/person.row.ts';
import { AuthRevision } from '../storage/auth-revision.ts';
import { accountOf, assertMayChange } from './accounts.ts';
import { AttemptRow } from './attempt.row.ts';
import { APP, SignInClientRow } from './client.row.ts';
import { loadProtocol } from './load-protocol.ts';
import { refusalIn } from './protocol/service-errors.ts';
import { issuerKeyOf, type Tokens } from './protocol/service.ts';
import { SignInVault } from './sign-in-vault.ts';
import { refOf, SignInRow, viewOf } from './sign-in.row.ts';
import { SignOuts } from './sign-outs.ts';

/** A slower source's tools join later. */
const FIRST_TEST_MS = 15_000;

type Return = InputOf<typeof completeSignIn>;

/** Takes a provider's answer and makes a sign-in of it. */
@Injectable()
export class SignInReturns {
  constructor(
    private readonly database: Database,
    private readonly revision: AuthRevision,
    private readonly vault: SignInVault,
    private readonly signOuts: SignOuts,
    private readonly bus: Bus,
  ) {}

  whose(state: string): Promise<OutputOf<typeof findSignInAttempt>> {
    return this.database.read(async (manager) => {
      const { workspace, slug, profile, credentialId, personId: id } = await findAttempt(manager, state);
      const name = (await manager.findOneBy(PersonRow, { id }))?.name;
      if (name === undefined) throw unknownState();
      const person = { id, name, role: 'member' } as const;
      return {
        slug,
        profile,
        caller: { workspace, credentialId, person, profile: DEFAULT_PROFILE, grants: [[]] },
      };
    });
  }

  /** `expected` is what is known of whoever hands the answer in. */
  async complete(
    returned: Return,
    expected: Partial<Pick<AttemptRow, 'workspace' | 'slug' | 'personId'>> = {},
  ): Promise<SignInView> {
    const { response, browserKey } = returned;
    const attempt = await this.database.write(async (manager) => {
      const found = await findAttempt(manager, response.state);
      const claim = {
        ...expected,
        id: found.id,
        stateHash: sha256(response.state),
        browserHash: sha256(browserKey),
      };
      if ((await manager.update(AttemptRow, claim, { stateHash: null })).affected === 1) return found;
      throw new SluiceError(
        'sign_in_refused',
        'This sign-in was begun in another browser or by another person. Begin your own.',
      );
    });
    try {
      const signIn = await this.save(attempt, await this.redeem(attempt, returned));
      await this.bus
        .request(adoptSignIn, { ...refOf(signIn), personId: attempt.personId }, { timeoutMs: FIRST_TEST_MS })
        .catch((error: unknown) =>
          log.warn({ err: error, source: attempt.slug }, 'a new sign-in is not tested yet'),
        );
      await this.conclude(attempt, 'done', null);
      return viewOf(signIn, attempt.slug);
    } catch (error) {
      await this.conclude(attempt, 'failed', toSluiceError(error).message);
      throw error;
    }
  }

  private async redeem(
    { workspace, terms, redirectUri }: AttemptRow,
    { response, browserKey }: Return,
  ): Promise<Tokens> {
    const { reachOf, redeem } = await loadProtocol();
    const authorization = { service: terms.service, redirectUri, state: response.state, browserKey };
    try {
      return await redeem(
        reachOf(terms.ownHosts),
        authorization,
        await this.vault.openClient(terms.client),
        response,
      );
    } catch (error) {
      // The service has forgotten a registration, so the next login makes another.
      const registration = { workspace, issuer: issuerKeyOf(terms.service.issuer), registeredFor: Not(APP) };
      if (refusalIn(error) === 'invalid_client')
        await this.database.write((manager) => manager.delete(SignInClientRow, registration));
      throw error;
    }
  }

  private async save(
    { id, workspace, sourceId, personId, profile, terms }: AttemptRow,
    tokens: Tokens,
  ): Promise<SignInRow> {
    const account = { ...accountOf(workspace, personId, profile), sourceId };
    const signIn: SignInRow = {
      ...account,
      id: newId('signin'),
      profile,
      terms,
      createdAt: new Date().toISOString(),
      endedBecause: null,
      version: 1,
      leaseOwner: null,
      leaseRenewedAt: '',
    };
    await this.vault.saveTokens(signIn, tokens);
    const replaced = await this.revision
      .change(async (manager) => {
        const membership = await manager.findOneBy(MembershipRow, { workspace, personId });
        if (!membership || !(await manager.existsBy(AttemptRow, { id }))) throw unknownState();
        assertMayChange(membership.role, profile);
        const present = await manager.findOneBy(SignInRow, account);
        await manager.delete(SignInRow, account);
        await manager.insert(SignInRow, signIn);
        return present;
      })
      .catch(async (error: unknown) => {
        if (!mayHaveCommitted(error)) await this.signOuts.discardLate(signIn, tokens);
        throw error;
      });
    if (replaced) await this.signOuts.forget(replaced);
    return signIn;
  }

  private async conclude(
    { id }: AttemptRow,
    status: AttemptRow['status'],
    error: string | null,
  ): Promise<void> {
    await this.database.write((manager) => manager.update(AttemptRow, { id }, { status, error }));
  }
}

async function findAttempt(manager: EntityManager, state: string): Promise<AttemptRow> {
  const attempt = await manager.findOneBy(AttemptRow, {
    stateHash: sha256(state),
    expiresAt: MoreThan(new Date().toISOString()),
  });
  if (attempt) return attempt;
  throw unknownState();
}

function unknownState(): SluiceError {
  return new SluiceError(
    'sign_in_refused',
    'This sign-in is over: it was finished, replaced or withdrawn, or it expired. Begin again.',
  );
}
