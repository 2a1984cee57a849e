import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { type AccessToken, type getAccessToken, type InputOf, SluiceError } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { loadProtocol } from './load-protocol.ts';
import { refusalIn } from './protocol/service-errors.ts';
import type { Tokens } from './protocol/service.ts';
import { LOOK_MS, RefreshLease } from './refresh-lease.ts';
import { SignInVault } from './sign-in-vault.ts';
import { SignInRow } from './sign-in.row.ts';
import { SignOuts } from './sign-outs.ts';

const RETRY_MS = 10_000;
const SAVE_ATTEMPTS_AT_STOP = 5;
/** The standard's word for it, then Slack's and GitHub's. */
const DEAD_TOKEN: unknown[] = ['invalid_grant', 'invalid_refresh_token', 'bad_refresh_token'];

type Request = InputOf<typeof getAccessToken>;

/** Hands out access tokens. Of all replicas, only the one that holds a sign-in's lease refreshes it. */
@Injectable()
export class AccessTokens implements OnModuleDestroy {
  private readonly refreshing = new Set<Promise<unknown>>();
  private isStopping = false;

  constructor(
    private readonly database: Database,
    private readonly vault: SignInVault,
    private readonly signOuts: SignOuts,
  ) {}

  /** A refresh that is cut short loses the sign-in, since the provider has retired the old token. */
  async onModuleDestroy(): Promise<void> {
    this.isStopping = true;
    await Promise.allSettled(this.refreshing);
  }

  async get(request: Request): Promise<AccessToken> {
    for (const lease = new RefreshLease(this.database); ; await sleep(LOOK_MS)) {
      // The row first: if its version still holds when the lease is claimed, these tokens are the newest.
      const signIn = await this.find(request);
      const tokens = await this.vault.tokensOf(signIn);
      if (!tokens) throw ended('Its tokens are gone.');
      const { accessToken: token, refreshToken, renewAt, expiresAt } = tokens;
      const isGoodUntil = (time: number | null): boolean =>
        token !== request.refused && (time ?? Infinity) > Date.now();
      if (isGoodUntil(renewAt)) return { token, renewAt };
      if (!refreshToken) {
        if (isGoodUntil(expiresAt)) return { token, renewAt: expiresAt };
        throw ended('The provider gave no way to refresh it.');
      }

      if (!(await lease.claim(signIn))) continue;
      const work = this.refresh(signIn, lease, refreshToken);
      this.refreshing.add(work);
      try {
        const fresh = await work;
        return { token: fresh.accessToken, renewAt: fresh.renewAt };
      } catch (error) {
        if ((error as SluiceError).code === 'needs_auth' || !isGoodUntil(expiresAt)) throw error;
        return { token, renewAt: Math.min(Date.now() + RETRY_MS, expiresAt!) };
      } finally {
        this.refreshing.delete(work);
      }
    }
  }

  private async find({ workspace, sourceId, signInId: id, destination }: Request): Promise<SignInRow> {
    const signIn = await this.database.read((manager) =>
      manager.findOneBy(SignInRow, { id, workspace, sourceId }),
    );
    if (!signIn) throw ended('It was signed out.');
    if (signIn.endedBecause !== null) throw ended(signIn.endedBecause);
    if (signIn.terms.destination !== destination)
      throw ended('It was made for another address of the source.');
    return signIn;
  }

  private async refresh(signIn: SignInRow, lease: RefreshLease, refreshToken: string): Promise<Tokens> {
    const { id, version, terms } = signIn;
    let tokens: Tokens;
    try {
      const { reachOf, refresh } = await loadProtocol();
      tokens = await refresh(
        reachOf(terms.ownHosts),
        terms.service,
        await this.vault.openClient(terms.client),
        refreshToken,
      );
      await this.save(signIn, tokens);
    } catch (error) {
      const { message } = error as Error;
      const refusal = refusalIn(error);
      // Any other refusal may come from a wrong client secret or a proxy, and leaves the refresh token good.
      const isOver = DEAD_TOKEN.includes(refusal);
      await lease.release(signIn, isOver ? { version: version + 1, endedBecause: message } : {});
      throw refusal === undefined ? error : ended(message);
    }

    await lease.release(signIn, { version: version + 1 });
    if (await this.database.read((manager) => manager.existsBy(SignInRow, { id }))) return tokens;
    await this.signOuts.discardLate(signIn, tokens);
    throw ended('It was signed out.');
  }

  /** Waits out a vault or database that is away: these tokens exist nowhere else. */
  private async save(signIn: SignInRow, tokens: Tokens): Promise<void> {
    for (let left = SAVE_ATTEMPTS_AT_STOP; ; await sleep(LOOK_MS)) {
      try {
        return await this.vault.saveTokens(signIn, tokens);
      } catch (error) {
        const { code, isInDoubt } = error as SluiceError;
        const isAway = code === 'service_unavailable' || isInDoubt;
        if (!isAway || (this.isStopping && --left === 0)) throw error;
      }
    }
  }
}

function ended(cause: string): SluiceError {
  return new SluiceError('needs_auth', `The sign-in has ended. ${cause}`);
}
