import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { type Rules, SluiceError, traitsOf } from '@sluice/contracts';
import { sha256 } from '@sluice/runtime';
import {
  CONFIG_FILE,
  type ConfigReading,
  extractSecrets,
  FileError,
  mapCandidates,
  mergeConfigs,
  mergeEdits,
  RULES_FILE,
  type SourceSettings,
} from '@sluice/source-format';
import type { EntityManager } from 'typeorm';
import { type AttachmentKinds, saveAttachment } from '../attachments/attachment.row.ts';
import { AuditWriter } from '../audit/audit-writer.ts';
import { findRules, saveRules } from '../permissions/rules.row.ts';
import { SECRET_NAME } from '../sources/review/check-proposal.ts';
import { SourceWriter } from '../sources/source-writer.ts';
import { sourceRemoved, SourceRow } from '../sources/source.row.ts';
import { RegistryRevision } from '../storage/registry-revision.ts';
import type { Place } from './folder.row.ts';

/** Stands for whoever writes into the home. No person can have this name. */
const AUTHOR = '(source folder)';

/** Carries what a person did in a folder into the database, and records it. */
@Injectable()
export class HandEdits {
  constructor(
    private readonly writer: SourceWriter,
    private readonly revision: RegistryRevision,
    private readonly audit: AuditWriter,
  ) {}

  /** A folder that Sluice wrote for an untrusted source stays untrusted, wherever it is copied. */
  create({ workspace, slug }: Place, { config, enabled, awaitsReview }: ConfigReading): Promise<SourceRow> {
    // Its reviewer must see every value that is not plainly a secret.
    const visible = mapCandidates(config, (name, value) => (SECRET_NAME.test(name) ? '' : value));
    const split = extractSecrets(config, {}, awaitsReview ? visible : undefined);
    return this.recorded({ workspace, slug }, 'create_folder', CONFIG_FILE, () =>
      this.writer.create({
        workspace,
        slug,
        ...split,
        enabled,
        addedBy: AUTHOR,
        proposer: null,
        trusted: !awaitsReview,
      }),
    );
  }

  /** Applies what differs between `base` and `edited`. Whoever changes what runs or is contacted thereby trusts it. */
  async changeSettings(
    source: SourceRow,
    base: SourceSettings,
    edited: SourceSettings,
    mayTrust: boolean,
  ): Promise<SourceRow> {
    const applyTo = ({ config, enabled }: SourceRow): SourceSettings => ({
      config: mergeConfigs(base.config, edited.config, config),
      enabled: mergeEdits(base.enabled, edited.enabled, enabled),
    });
    if (isDeepStrictEqual(applyTo(source), settingsOf(source))) return source;
    return this.change(source, 'edit_folder', (before) => {
      const { config, enabled } = applyTo(before);
      const trusts = mayTrust && !isDeepStrictEqual(traitsOf(config).block, traitsOf(before.config).block);
      return { ...extractSecrets(config, {}, before.config), enabled, trusted: trusts || undefined };
    });
  }

  disable(source: SourceRow): Promise<SourceRow> {
    return this.change(source, 'remove_folder', () => ({ enabled: false }));
  }

  changeRules(source: SourceRow, base: Rules, edited: Rules): Promise<void> {
    return this.changeBeside(source, RULES_FILE, async (manager) =>
      saveRules(manager, source.id, mergeEdits(base, edited, await findRules(manager, source.id), true)),
    );
  }

  changeAttachment<Kind extends 'guide' | 'icon'>(
    source: SourceRow,
    kind: Kind,
    value: AttachmentKinds[Kind] | undefined,
  ): Promise<void> {
    return this.changeBeside(source, kind, (manager) => saveAttachment(manager, source.id, kind, value));
  }

  private change(
    source: SourceRow,
    act: string,
    edit: Parameters<SourceWriter['change']>[2],
  ): Promise<SourceRow> {
    return this.recorded(source, act, CONFIG_FILE, () =>
      this.writer.change(source.workspace, source.slug, (before) => {
        if (before.id !== source.id) throw sourceRemoved();
        return edit(before);
      }),
    );
  }

  private changeBeside(
    source: SourceRow,
    file: string,
    work: (manager: EntityManager) => Promise<void>,
  ): Promise<void> {
    return this.recorded(source, 'edit_folder', file, () =>
      this.revision.change(async (manager) => {
        if (!(await manager.existsBy(SourceRow, { id: source.id }))) throw sourceRemoved();
        await work(manager);
      }),
    );
  }

  /** As with an operation, nothing changes before its record is committed. A refusal is the file's fault. */
  private async recorded<Result>(
    { workspace, slug }: Place,
    act: string,
    file: string,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const entry = {
      kind: 'operation' as const,
      agent: null,
      person: AUTHOR,
      credentialId: '',
      source: slug,
      tool: act,
      target: file,
      argumentsDigest: sha256(file),
      durationMs: null,
      code: null,
    };
    const completes = await this.audit.append(workspace, [{ ...entry, outcome: 'started', completes: null }]);
    try {
      const result = await work();
      await this.audit.append(workspace, [{ ...entry, outcome: 'ok', completes }]);
      return result;
    } catch (error) {
      const refusal = error instanceof SluiceError && error.mapping.status === 400 ? error : undefined;
      const code = error instanceof SluiceError ? error.code : 'internal';
      await this.audit.append(workspace, [
        { ...entry, outcome: refusal ? 'refused' : 'error', code, completes },
      ]);
      throw refusal ? new FileError(file, null, refusal.message) : error;
    }
  }
}

export function settingsOf({ config, enabled }: SourceSettings): SourceSettings {
  return { config, enabled };
}
