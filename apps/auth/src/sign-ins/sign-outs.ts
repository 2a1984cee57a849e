import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import { forgetSignIn, getSourceSlugs, signInEnded, type SourceHandle } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { log } from '@sluice/runtime';
import { MembershipRow } from '../people/membership.row.ts';
import { AuthRevision } from '../storage/auth-revision.ts';
import { EVERYONE } from './accounts.ts';
import { AttemptRow } from './attempt.row.ts';
import { loadProtocol } from './load-protocol.ts';
import type { Tokens } from './protocol/service.ts';
import { SignInVault } from './sign-in-vault.ts';
import { refOf, SignInRow } from './sign-in.row.ts';

const SWEEP_MS = 600_000;

/** Ends sign-ins: on request, and when their source or person is gone. */
@Injectable()
export class SignOuts implements OnApplicationBootstrap, OnApplicationShutdown {
  private sweeper?: NodeJS.Timeout;

  constructor(
    private readonly database: Database,
    private readonly revision: AuthRevision,
    private readonly vault: SignInVault,
    private readonly bus: Bus,
  ) {}

  onApplicationBootstrap(): void {
    this.sweeper = setInterval(() => void this.sweep(), SWEEP_MS).unref();
  }

  onApplicationShutdown(): void {
    clearInterval(this.sweeper);
  }

  /** Answers with whether the provider confirmed the revocation. */
  async end(signIn: SignInRow): Promise<boolean> {
    // If the vault is away this fails now, while the sign-in can still be ended later.
    await this.vault.tokensOf(signIn);
    // Before the tokens are read: a refresh that saves after that finds no row, and discards its own.
    await this.revision.change(async (manager) => {
      await manager.delete(SignInRow, { id: signIn.id });
      const { sourceId, personId, profileKey } = signIn;
      await manager.delete(AttemptRow, { sourceId, profileKey, ...(personId !== EVERYONE && { personId }) });
    });
    const tokens = await this.vault.tokensOf(signIn);
    await this.forget(signIn);
    return !!tokens && this.revoke(signIn, tokens);
  }

  /** For a sign-in whose row is gone. One that a new login replaces is not revoked: providers would end both. */
  async forget(signIn: SignInRow): Promise<void> {
    this.bus.announce(signInEnded, refOf(signIn));
    await this.vault.eraseTokens(signIn);
    await this.bus
      .request(forgetSignIn, refOf(signIn))
      .catch((error: unknown) => log.warn({ err: error }, "an ended sign-in's tool list was not deleted"));
  }

  /** For the tokens of a refresh that the sign-in did not outlast. */
  async discardLate(signIn: SignInRow, tokens: Tokens): Promise<void> {
    await this.vault.eraseTokens(signIn);
    const { workspace, sourceId, personId, profileKey } = signIn;
    const isReplaced = await this.database.read((manager) =>
      manager.existsBy(SignInRow, { workspace, sourceId, personId, profileKey }),
    );
    if (!isReplaced) await this.revoke(signIn, tokens);
  }

  /** Ends the sign-ins of removed sources and members. `retired` is a source that may just have gone. */
  async sweep(retired?: SourceHandle): Promise<void> {
    try {
      const signIns = await this.database.read((manager) =>
        manager.findBy(SignInRow, retired ? { sourceId: retired.id } : {}),
      );
      for (const workspace of new Set(
        [...signIns, ...(retired ? [retired] : [])].map((each) => each.workspace),
      )) {
        const members = await this.database.read((manager) => manager.findBy(MembershipRow, { workspace }));
        const people = new Set([EVERYONE, ...members.map(({ personId }) => personId)]);
        const sources = new Set((await this.bus.request(getSourceSlugs, { workspace })).map(({ id }) => id));
        const own = signIns.filter((signIn) => signIn.workspace === workspace);
        for (const signIn of own) {
          if (!people.has(signIn.personId) || !sources.has(signIn.sourceId)) await this.end(signIn);
        }
        for (const sourceId of new Set([
          ...own.map((signIn) => signIn.sourceId),
          ...(retired ? [retired.id] : []),
        ])) {
          if (!sources.has(sourceId)) await this.vault.erase({ workspace, sourceId });
        }
      }
    } catch (error) {
      log.warn({ err: error }, 'sign-ins were not tidied up');
    }
  }

  private async revoke({ terms }: SignInRow, tokens: Tokens): Promise<boolean> {
    const { reachOf, revoke } = await loadProtocol();
    return revoke(reachOf(terms.ownHosts), terms.service, await this.vault.openClient(terms.client), tokens);
  }
}
