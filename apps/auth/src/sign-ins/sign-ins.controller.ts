import { Controller } from '@nestjs/common';
import { Bus, Handles, Hears } from '@sluice/bus';
import {
  type AccessToken,
  type AccountRef,
  type Caller,
  getAccessToken,
  getSignIns,
  type InputOf,
  listSignIns,
  type OutputOf,
  type Page,
  pageOf,
  showSignIn,
  type SignInView,
  signOutOfSource,
  SluiceError,
  type SourceHandle,
  sourceRetired,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { In, MoreThan } from 'typeorm';
import { SourceSlugs } from '../agents/source-slugs.ts';
import { AccessTokens } from './access-tokens.ts';
import { type Account, accountOf, assertMayChange, EVERYONE, profileOf, signInsOf } from './accounts.ts';
import { AttemptRow } from './attempt.row.ts';
import { SignInRow, viewOf } from './sign-in.row.ts';
import { SignOuts } from './sign-outs.ts';

@Controller()
export class SignInsController {
  constructor(
    private readonly database: Database,
    private readonly tokens: AccessTokens,
    private readonly signOuts: SignOuts,
    private readonly bus: Bus,
  ) {}

  @Handles(getAccessToken)
  accessToken(request: InputOf<typeof getAccessToken>): Promise<AccessToken> {
    return this.tokens.get(request);
  }

  @Handles(getSignIns)
  async bySource({
    workspace,
    personId,
    profile,
  }: InputOf<typeof getSignIns>): Promise<OutputOf<typeof getSignIns>> {
    return (await this.database.read((manager) => signInsOf(manager, workspace, personId, profile))) ?? null;
  }

  @Handles(listSignIns)
  async list({
    caller: { workspace, person },
    input,
  }: InputOf<typeof listSignIns>): Promise<Page<SignInView>> {
    const slugs = await SourceSlugs.load(this.bus, workspace);
    const rows = await this.database.read((manager) =>
      manager.findBy(SignInRow, { workspace, personId: In([person.id, EVERYONE]) }),
    );
    const views = rows.flatMap((row) => {
      const slug = slugs.slugOf(row.sourceId);
      return slug === undefined ? [] : [viewOf(row, slug)];
    });
    return pageOf(views, ({ source, profile }) => `${source} ${profile ?? ''}`, input);
  }

  @Handles(showSignIn)
  async show({ caller, input }: InputOf<typeof showSignIn>): Promise<OutputOf<typeof showSignIn>> {
    const account = await this.locate(caller, input);
    const { sourceId, profileKey } = account;
    return this.database.read(async (manager) => {
      const expiresAt = MoreThan(new Date().toISOString());
      const attempt = await manager.findOneBy(AttemptRow, {
        sourceId,
        personId: caller.person.id,
        profileKey,
        expiresAt,
      });
      const signIn = await manager.findOneBy(SignInRow, account);
      return {
        signIn: signIn && viewOf(signIn, input.slug),
        attempt: attempt && { status: attempt.status, error: attempt.error },
      };
    });
  }

  @Handles(signOutOfSource)
  async signOut({
    caller,
    input,
  }: InputOf<typeof signOutOfSource>): Promise<OutputOf<typeof signOutOfSource>> {
    const profile = profileOf(caller, input);
    assertMayChange(caller.person.role, profile);
    const account = await this.locate(caller, input);
    const signIn = await this.database.read((manager) => manager.findOneBy(SignInRow, account));
    if (signIn)
      return { ...viewOf(signIn, input.slug), status: 'ended', revoked: await this.signOuts.end(signIn) };
    const whose = profile === null ? 'the whole workspace' : `your profile ${profile}`;
    throw new SluiceError(
      'sign_in_not_found',
      `${input.slug} has no sign-in for ${whose}. See: sluice mcp sign-ins`,
    );
  }

  @Hears(sourceRetired)
  retire(source: SourceHandle): Promise<void> {
    return this.signOuts.sweep(source);
  }

  private async locate(caller: Caller, ref: AccountRef): Promise<Account & { sourceId: string }> {
    const { workspace, person } = caller;
    const sourceId = (await SourceSlugs.load(this.bus, workspace)).named(ref.slug).id;
    return { ...accountOf(workspace, person.id, profileOf(caller, ref)), sourceId };
  }
}
