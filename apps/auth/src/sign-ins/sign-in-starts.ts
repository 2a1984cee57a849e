import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  acceptsSignIn,
  type beginSignIn,
  type Caller,
  describeLimit,
  getSignInTarget,
  type InputOf,
  loginCommand,
  type OutputOf,
  SIGN_IN_CALLBACK_PATH,
  SIGN_IN_SECONDS,
  SIGN_IN_TICKET_PATH,
  signInPage,
  SluiceError,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { isLoopback, newId, newSecret, Settings, sha256 } from '@sluice/runtime';
import { LessThan, MoreThan } from 'typeorm';
import { CredentialRow } from '../credentials/credential.row.ts';
import { accountOf, assertMayChange, profileOf } from './accounts.ts';
import { AttemptRow } from './attempt.row.ts';
import { loadProtocol } from './load-protocol.ts';
import { SignInTerms } from './sign-in-terms.ts';
import { SignInRow } from './sign-in.row.ts';

type Begun = OutputOf<typeof beginSignIn>;

const nextStep = 'Open the link in a browser, and sign in there.';

/** Begins a sign-in, and ties it to the one browser that may finish it. */
@Injectable()
export class SignInStarts {
  constructor(
    private readonly database: Database,
    private readonly terms: SignInTerms,
    private readonly settings: Settings,
    private readonly bus: Bus,
  ) {}

  async begin(invocation: InputOf<typeof beginSignIn>): Promise<Begun> {
    const { caller, input, publicUrl } = invocation;
    const attempt = await this.prepare(invocation);
    const catchesRedirect = !attempt.redirectUri.endsWith(SIGN_IN_CALLBACK_PATH);
    const ticket =
      !input.inThisBrowser && !catchesRedirect && (await this.cannotUseConsole(caller)) && newSecret();
    if (ticket) attempt.ticketHash = sha256(ticket);
    await this.save(attempt);
    if (ticket) return { link: `${publicUrl}${SIGN_IN_TICKET_PATH}?ticket=${ticket}`, nextStep };
    if (input.inThisBrowser || catchesRedirect) return { ...(await this.bind(attempt)), nextStep };
    // A link that needs no session could be passed to a colleague, whose account would then be this person's.
    return {
      link: publicUrl + signInPage(caller.workspace, input.slug, caller.person.id, attempt.profile),
      nextStep,
    };
  }

  async useTicket(ticket: string): Promise<{ link: string; browserKey: string }> {
    const where = { ticketHash: sha256(ticket), expiresAt: MoreThan(new Date().toISOString()) };
    const attempt = await this.database.write(async (manager) => {
      const found = await manager.findOneBy(AttemptRow, where);
      return found && (await manager.update(AttemptRow, where, { ticketHash: null })).affected === 1 && found;
    });
    if (attempt) return this.bind(attempt);
    throw new SluiceError('link_not_found', 'This link has been used or has expired. Run the login again.');
  }

  private async prepare({ caller, input, publicUrl }: InputOf<typeof beginSignIn>): Promise<AttemptRow> {
    const { workspace, person, credentialId } = caller;
    const { slug, register, loopbackPort } = input;
    const profile = profileOf(caller, input);
    assertMayChange(person.role, profile);
    const account = accountOf(workspace, person.id, profile);
    const present = await this.database.read((manager) => manager.findBy(SignInRow, account));
    const signIns = Object.fromEntries(present.map(({ sourceId, id }) => [sourceId, id]));
    const target = await this.bus.request(getSignInTarget, { workspace, slug, signIns });
    if (!acceptsSignIn(target.config)) throw new SluiceError('invalid_input', `"${slug}" takes no sign-in.`);

    const sourceId = target.handle.id;
    const earlier = present.find((signIn) => signIn.sourceId === sourceId)?.terms;
    const { terms, loopbackOnly } = await this.terms.settle(target, { publicUrl, register, earlier });
    const { protocol, hostname } = new URL(publicUrl);
    const needsLoopback = loopbackOnly && !(protocol === 'http:' && isLoopback(hostname));
    if (needsLoopback && !loopbackPort) {
      throw new SluiceError(
        'loopback_needed',
        `The sign-in app of ${slug} sends a browser back only to its own machine. There, run: ${loginCommand(slug, profile ?? undefined)}`,
      );
    }
    return {
      id: newId('attempt'),
      workspace,
      sourceId,
      slug,
      personId: person.id,
      profileKey: account.profileKey,
      profile,
      credentialId,
      terms,
      redirectUri: needsLoopback ? `http://127.0.0.1:${loopbackPort}/` : publicUrl + SIGN_IN_CALLBACK_PATH,
      ticketHash: null,
      stateHash: null,
      browserHash: null,
      status: 'waiting',
      error: null,
      expiresAt: new Date(Date.now() + SIGN_IN_SECONDS * 1000).toISOString(),
    };
  }

  private save(attempt: AttemptRow): Promise<void> {
    const { sourceId, personId, profileKey } = attempt;
    const limit = this.settings.limits.openSignIns;
    return this.database.write(async (manager) => {
      await manager.delete(AttemptRow, [
        { expiresAt: LessThan(new Date().toISOString()) },
        { sourceId, personId, profileKey },
      ]);
      if ((await manager.countBy(AttemptRow, { personId, status: 'waiting' })) >= limit) {
        throw new SluiceError(
          'rate_limited',
          `Your unfinished sign-ins have reached the limit of ${describeLimit('openSignIns', limit)}. Each ends after ten minutes.`,
        );
      }
      await manager.insert(AttemptRow, attempt);
    });
  }

  private async bind({ id, terms, redirectUri }: AttemptRow): Promise<{ link: string; browserKey: string }> {
    const [state, browserKey] = [newSecret(), newSecret()];
    await this.database.write((manager) =>
      manager.update(AttemptRow, { id }, { stateHash: sha256(state), browserHash: sha256(browserKey) }),
    );
    const { authorizationUrlOf } = await loadProtocol();
    return {
      link: authorizationUrlOf({ service: terms.service, redirectUri, state, browserKey }, terms.client.id),
      browserKey,
    };
  }

  /** The token in the server's home counts as signed in only until its owner has a way to sign in. */
  private async cannotUseConsole({ signedIn, credentialId: id }: Caller): Promise<boolean> {
    return (
      !!signedIn && this.database.read((manager) => manager.existsBy(CredentialRow, { id, kind: 'host' }))
    );
  }
}
