import { Controller } from '@nestjs/common';
import { Handles } from '@sluice/bus';
import {
  type Caller,
  type FoundSource,
  importClientConfig,
  importSource,
  type InputOf,
  type OutputOf,
  SluiceError,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Settings } from '@sluice/runtime';
import { type Planned, planTextImport, prepareImport, previewOf, skippedFor } from '@sluice/source-format';
import { assertFit } from '../../attachments/assert-fit.ts';
import { saveAttachment } from '../../attachments/attachment.row.ts';
import { saveRules } from '../../permissions/rules.row.ts';
import { SourceWriter } from '../source-writer.ts';
import { findSource, SourceRow } from '../source.row.ts';
import { Sources } from '../sources.ts';
import { assertSameServer } from './same-server.ts';

@Controller()
export class ImportsController {
  constructor(
    private readonly database: Database,
    private readonly writer: SourceWriter,
    private readonly sources: Sources,
    private readonly settings: Settings,
  ) {}

  @Handles(importClientConfig)
  async importText({
    caller,
    input,
  }: InputOf<typeof importClientConfig>): Promise<OutputOf<typeof importClientConfig>> {
    const { text, file, only, dryRun } = input;
    const plan = await planTextImport(text, file, this.settings.limits.sourceFileBytes);
    const sources: FoundSource[] = [];
    for (const planned of plan.sources.filter(({ slug }) => only?.includes(slug) ?? true)) {
      const { slug, enabled, missingSecrets } = planned;
      try {
        const outcome = await (dryRun ? this.foresee(caller, planned) : this.take(caller, planned));
        sources.push({ slug, outcome, enabled, missingSecrets, ...previewOf(planned) });
      } catch (error) {
        plan.skipped.push(skippedFor(slug, error));
      }
    }
    return { sources, skipped: plan.skipped, warnings: plan.warnings };
  }

  @Handles(importSource)
  import({ caller, input }: InputOf<typeof importSource>): Promise<OutputOf<typeof importSource>> {
    return this.save(caller, input);
  }

  private async foresee({ workspace }: Caller, { slug, stored }: Planned): Promise<'found' | 'present'> {
    const present = await this.database.read((manager) => manager.findOneBy(SourceRow, { workspace, slug }));
    if (!present) return 'found';
    assertSameServer(stored, present);
    return 'present';
  }

  private async take(caller: Caller, planned: Planned): Promise<'added' | 'present'> {
    return (await this.save(caller, planned)).added ? 'added' : 'present';
  }

  private async save(
    caller: Caller,
    input: InputOf<typeof importSource>['input'],
  ): Promise<OutputOf<typeof importSource>> {
    const { workspace, person } = caller;
    const { slug, enabled, rules = {}, guide, icon } = input;
    assertFit({ guide, icon }, this.settings.limits.sourceFileBytes);
    const prepared = prepareImport(input.config);
    await this.sources.assertNameIsFree(caller, slug);
    let added = true;
    try {
      await this.writer.create({
        ...prepared,
        workspace,
        slug,
        enabled,
        addedBy: person.id,
        proposer: null,
        trusted: false,
        alongside: async (manager, source) => {
          if (Object.keys(rules).length > 0) await saveRules(manager, source.id, rules);
          await saveAttachment(manager, source.id, 'guide', guide);
          await saveAttachment(manager, source.id, 'icon', icon);
        },
      });
    } catch (error) {
      if (!(error instanceof SluiceError) || error.code !== 'source_exists') throw error;
      const present = await this.database.read((manager) => findSource(manager, workspace, slug));
      assertSameServer(prepared.config, present);
      added = false;
    }
    return { added, source: await this.sources.show(caller, slug) };
  }
}
