import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  describeLimit,
  libraryHasFiles,
  type Secrets,
  SluiceError,
  type SourceConfig,
  sourceRetired,
} from '@sluice/contracts';
import { Database, mayHaveCommitted } from '@sluice/database';
import { newId, Settings } from '@sluice/runtime';
import { assertNoBlanks, checkSecrets } from '@sluice/source-format';
import { type EntityManager, IsNull } from 'typeorm';
import { AttachmentRow } from '../attachments/attachment.row.ts';
import { PlacementRow } from '../placement/placement.row.ts';
import { RulesRow } from '../permissions/rules.row.ts';
import { SignInStateRow } from '../sign-ins/sign-in-state.row.ts';
import { RegistryRevision } from '../storage/registry-revision.ts';
import { ListingRow } from './listing.row.ts';
import { SourceSecrets } from './secrets/source-secrets.ts';
import { findSource, handleOf, SourceRow } from './source.row.ts';
import { isTrusted, trustDigestOf } from './trust.ts';

interface NewSourceRow extends Pick<SourceRow, 'workspace' | 'slug' | 'config' | 'addedBy' | 'proposer'> {
  /** Saves what belongs to the source, in the same transaction. */
  alongside?(this: void, manager: EntityManager, source: SourceRow): Promise<void>;
  secrets: Secrets;
  trusted: boolean;
  enabled?: boolean;
}

/** What is left out stays. A config holds only references to secrets: see `extractSecrets`. */
interface Edit {
  config?: SourceConfig;
  secrets?: Secrets;
  enabled?: boolean;
  /** A trusted source stays trusted, since only admins edit. */
  trusted?: true;
}

const UNTESTED = { status: 'untested', diagnosis: null, stderrTail: null } as const;

/** The one way to create, change or remove a source. It keeps trust, secrets and connections in step. */
@Injectable()
export class SourceWriter {
  constructor(
    private readonly database: Database,
    private readonly revision: RegistryRevision,
    private readonly secrets: SourceSecrets,
    private readonly settings: Settings,
    private readonly bus: Bus,
  ) {}

  /** A proposal takes the place of the same proposer's waiting one of that slug. */
  async create({ secrets, trusted, alongside, ...given }: NewSourceRow): Promise<SourceRow> {
    if (trusted || given.proposer) assertNoBlanks(given.config);
    checkSecrets(given.config, secrets);
    const source: SourceRow = {
      ...given,
      ...UNTESTED,
      id: newId('source'),
      version: 1,
      enabled: given.enabled ?? true,
      trustedDigest: trusted ? trustDigestOf(given.config) : null,
      createdAt: new Date().toISOString(),
      observedAt: null,
      listingDigest: null,
      changesSince: null,
      rulesDigest: null,
    };
    // Secrets first: nothing may connect without them.
    await this.secrets.store(source, secrets);
    const replaced = await this.revision
      .change(async (manager) => {
        const rival = await this.insert(manager, source);
        await alongside?.(manager, source);
        return rival;
      })
      .catch(async (error: unknown) => {
        if (!mayHaveCommitted(error)) await this.secrets.forget(source);
        throw error;
      });
    if (replaced) await this.secrets.forget(replaced);
    return source;
  }

  /** If another change comes between, `edit` runs again on its outcome, so that neither is lost. */
  async change(
    workspace: string,
    slug: string,
    edit: (source: SourceRow) => Edit | Promise<Edit>,
  ): Promise<SourceRow> {
    const before = await this.database.read((manager) => findSource(manager, workspace, slug));
    const { id, version } = before;
    const { config = before.config, secrets = {}, enabled = before.enabled, trusted } = await edit(before);
    checkSecrets(config, secrets);
    if (config.type !== 'library') await this.assertHoldsNoFiles(before);
    const changes = {
      ...(enabled && UNTESTED),
      config,
      enabled,
      version: version + 1,
      trustedDigest: (trusted ?? isTrusted(before)) ? trustDigestOf(config) : null,
    };
    if (changes.trustedDigest !== null) assertNoBlanks(config);
    const after = Object.assign(new SourceRow(), before, changes);
    await this.secrets.assertNoneFollows(before, after, secrets);
    await this.secrets.store(after, secrets);
    const { affected } = await this.revision.change((manager) =>
      manager.update(SourceRow, { id, version }, changes),
    );
    if (affected === 0) return this.change(workspace, slug, edit);
    this.bus.announce(sourceRetired, handleOf(before));
    await this.secrets.forgetReplaced(before, after, secrets);
    return after;
  }

  async remove(workspace: string, slug: string): Promise<void> {
    await this.assertHoldsNoFiles(
      await this.database.read((manager) => findSource(manager, workspace, slug)),
    );
    const source = await this.revision.change(async (manager) => {
      const found = await findSource(manager, workspace, slug);
      await erase(manager, found);
      return found;
    });
    this.bus.announce(sourceRetired, handleOf(source));
    await this.secrets.forget(source);
  }

  /** Unlike any other source, a library holds the only copy of its data. */
  private async assertHoldsNoFiles({ id, slug, config }: SourceRow): Promise<void> {
    if (config.type !== 'library' || !(await this.bus.request(libraryHasFiles, { libraryId: id }))) return;
    throw new SluiceError(
      'library_not_empty',
      `The library "${slug}" holds files, which would be lost. Disable it instead, or erase them first: sluice library delete ${slug} / --recursive && sluice library purge ${slug} /`,
    );
  }

  /** Returns the proposal that gave way, if one did. */
  private async insert(manager: EntityManager, source: SourceRow): Promise<SourceRow | null> {
    const { workspace, slug, proposer } = source;
    const rival = await manager.findOneBy(SourceRow, { workspace, slug });
    if (rival) {
      if (!proposer || rival.proposer?.id !== proposer.id || rival.trustedDigest !== null)
        throw taken(source);
      await erase(manager, rival);
    }
    if (proposer) {
      const waiting = await manager.findBy(SourceRow, { workspace, trustedDigest: IsNull() });
      const limit = this.settings.limits.openProposals;
      if (waiting.filter((other) => other.proposer?.id === proposer.id).length >= limit) {
        throw new SluiceError(
          'too_many_proposals',
          `Your proposals that wait have reached the limit of ${describeLimit('openProposals', limit)}. Ask an admin to trust or reject some.`,
        );
      }
    }
    await manager.insert(SourceRow, source);
    return rival;
  }
}

async function erase(manager: EntityManager, { id }: SourceRow): Promise<void> {
  await manager.delete(ListingRow, { sourceId: id });
  await manager.delete(SignInStateRow, { sourceId: id });
  await manager.delete(AttachmentRow, { sourceId: id });
  await manager.delete(PlacementRow, { sourceId: id });
  await manager.delete(RulesRow, { sourceId: id });
  await manager.delete(SourceRow, { id });
}

function taken({ slug, proposer }: SourceRow): SluiceError {
  const otherwise = proposer ? 'try it with test_source' : `run: sluice source remove ${slug}`;
  return new SluiceError(
    'source_exists',
    `A source "${slug}" exists already. Choose another name, or ${otherwise}`,
  );
}
