import { Injectable } from '@nestjs/common';
import {
  type Caller,
  iconFormOf,
  type InputOf,
  SluiceError,
  type setIcon,
  type SourceExport,
  type SourceHandle,
  type SourceIcon,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Settings } from '@sluice/runtime';
import { Folders } from '../folders/folders.ts';
import { findRules } from '../permissions/rules.row.ts';
import { Sources } from '../sources/sources.ts';
import { findSource, handleOf, SourceRow } from '../sources/source.row.ts';
import { isTrusted } from '../sources/trust.ts';
import { RegistryRevision } from '../storage/registry-revision.ts';
import { assertFit } from './assert-fit.ts';
import { type AttachmentKinds, findAttachment, saveAttachment } from './attachment.row.ts';

/** Guides and icons, and the export that holds them. */
@Injectable()
export class Attachments {
  constructor(
    private readonly database: Database,
    private readonly revision: RegistryRevision,
    private readonly folders: Folders,
    private readonly settings: Settings,
    private readonly sources: Sources,
  ) {}

  async guideOf({ id }: SourceHandle): Promise<string | null> {
    return (await this.database.read((manager) => findAttachment(manager, id, 'guide'))) ?? null;
  }

  iconOf({ workspace, id }: SourceHandle): Promise<SourceIcon> {
    return this.database.read(async (manager) => {
      const icon = (await manager.findOneBy(SourceRow, { workspace, id }))?.config.icon;
      const image = (await findAttachment(manager, id, 'icon')) ?? null;
      return { text: iconFormOf(icon) === 'text' ? icon! : null, image };
    });
  }

  async setGuide({ workspace }: Caller, slug: string, guide: string | null): Promise<void> {
    assertFit({ guide: guide ?? undefined }, this.settings.limits.sourceFileBytes);
    await this.save(workspace, slug, 'guide', guide ?? undefined);
  }

  async setIcon(
    caller: Caller,
    { slug, text, image }: InputOf<typeof setIcon>['input'],
  ): Promise<SourceIcon> {
    assertFit({ icon: image }, this.settings.limits.sourceFileBytes);
    if (text && (image || iconFormOf(text) === 'file'))
      throw new SluiceError('invalid_input', "Give one icon: an emoji, an image's URL, or the image itself.");
    const { config } = await this.sources.show(caller, slug);
    // The old image goes before a URL is fetched, and the new one comes once the config names no other file.
    const source = await this.save(caller.workspace, slug, 'icon', undefined);
    if (config.icon !== text) {
      const edit = { base: config, config: { ...config, icon: text } };
      await this.sources.update(caller, { slug, ...edit, secrets: {}, wait: false });
    }
    if (image) await this.save(caller.workspace, slug, 'icon', image);
    return this.iconOf(handleOf(source));
  }

  /** From the database and not the folder, whose comments and unknown keys could hold a secret. */
  async export({ workspace }: Caller, slug: string): Promise<SourceExport> {
    await this.folders.settle(workspace, slug);
    return this.database.read(async (manager) => {
      const source = await findSource(manager, workspace, slug);
      const { id, enabled, config } = source;
      return {
        slug,
        enabled,
        awaitsReview: !isTrusted(source),
        config,
        rules: await findRules(manager, id),
        guide: (await findAttachment(manager, id, 'guide')) ?? null,
        icon: (await findAttachment(manager, id, 'icon')) ?? null,
      };
    });
  }

  private async save<Kind extends 'guide' | 'icon'>(
    workspace: string,
    slug: string,
    kind: Kind,
    value: AttachmentKinds[Kind] | undefined,
  ): Promise<SourceRow> {
    await this.folders.settle(workspace, slug);
    const source = await this.revision.change(async (manager) => {
      const found = await findSource(manager, workspace, slug);
      await saveAttachment(manager, found.id, kind, value);
      return found;
    });
    await this.folders.settle(workspace, slug);
    return source;
  }
}
