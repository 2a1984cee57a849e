import { Injectable } from '@nestjs/common';
import {
  type allowReads,
  type Caller,
  exactPattern,
  type OutputOf,
  type PermissionsView,
  type Rules,
  SluiceError,
  type SourceHandle,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { reportOn } from '@sluice/permissions';
import type { EntityManager } from 'typeorm';
import { Folders } from '../folders/folders.ts';
import { findEveryTool } from '../sources/listing.row.ts';
import { catalogEntryOf } from '../sources/source-views.ts';
import { findSource, SourceRow } from '../sources/source.row.ts';
import { RegistryRevision } from '../storage/registry-revision.ts';
import { findRules, saveRules } from './rules.row.ts';

const NO_RULES = 'none';

/** Keeps each source's `permissions.json` rules. */
@Injectable()
export class Permissions {
  constructor(
    private readonly database: Database,
    private readonly revision: RegistryRevision,
    private readonly folders: Folders,
  ) {}

  rulesOf({ workspace, id }: SourceHandle): Promise<{ digest: string | null; rules: Rules }> {
    return this.database.read(async (manager) => {
      const source = await manager.findOneBy(SourceRow, { workspace, id });
      return { digest: source?.rulesDigest ?? null, rules: source ? await findRules(manager, id) : {} };
    });
  }

  async show({ workspace }: Caller, slug: string): Promise<PermissionsView> {
    await this.folders.settle(workspace, slug);
    return this.database.read(async (manager) => viewOf(manager, await findSource(manager, workspace, slug)));
  }

  async set(caller: Caller, slug: string, rules: Rules, ifVersion?: string): Promise<PermissionsView> {
    await this.revision.change(async (manager) => {
      const source = await findSource(manager, caller.workspace, slug);
      if (ifVersion !== undefined && ifVersion !== versionOf(source)) {
        throw new SluiceError('rules_changed', `The rules of "${slug}" have changed meanwhile. Try again.`);
      }
      await saveRules(manager, source.id, rules);
    });
    return this.show(caller, slug);
  }

  /** Accepts the reads that are suggested now: all of them, or those among `only`. */
  async allowReads(caller: Caller, slug: string, only?: string[]): Promise<OutputOf<typeof allowReads>> {
    const chosen = only && new Set(only);
    const allowedReads = await this.revision.change(async (manager) => {
      const source = await findSource(manager, caller.workspace, slug);
      const { rules, suggestedReads } = await viewOf(manager, source);
      const reads = suggestedReads.filter((name) => chosen?.has(name) ?? true);
      const allowedMcpPatterns = [...(rules.allowedMcpPatterns ?? []), ...reads.map(exactPattern)];
      if (reads.length > 0) await saveRules(manager, source.id, { ...rules, allowedMcpPatterns });
      return reads;
    });
    return { ...(await this.show(caller, slug)), allowedReads };
  }
}

async function viewOf(manager: EntityManager, source: SourceRow): Promise<PermissionsView> {
  const rules = await findRules(manager, source.id);
  const tools = await findEveryTool(manager, source.id);
  const report = reportOn(catalogEntryOf(source), rules, tools);
  return { slug: source.slug, version: versionOf(source), rules, ...report };
}

function versionOf({ rulesDigest }: SourceRow): string {
  return rulesDigest ?? NO_RULES;
}
