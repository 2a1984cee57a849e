import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { type Icon, iconFormOf } from '@sluice/contracts';
import type { Database } from '@sluice/database';
import {
  CONFIG_FILE,
  extractSecrets,
  FileError,
  GUIDE_FILE,
  guideIn,
  ICON_FILES,
  readConfig,
  readIcon,
  readRules,
  readTextInside,
  RULES_FILE,
  writeConfig,
  writeRules,
} from '@sluice/source-format';
import { type AttachmentKinds, digestOfAttachment, findAttachment } from '../attachments/attachment.row.ts';
import { findRules } from '../permissions/rules.row.ts';
import type { SourceRow } from '../sources/source.row.ts';
import { isTrusted } from '../sources/trust.ts';
import type { FolderRow } from './folder.row.ts';
import type { Folder } from './folder.ts';
import { type HandEdits, settingsOf } from './hand-edits.ts';

/** Some editors remove a file before they write it anew, and a folder is removed file by file. */
export const ABSENCE_MS = 500;
const SIGNED_IN = { status: 'connected', diagnosis: null } as const;

/**
 * Brings each file of one folder in step with the database, once: it takes in the person's edit, then writes what
 * the file lacks. A step that throws `FileError` has not touched its file.
 */
export class FileSync {
  constructor(
    private readonly database: Database,
    private readonly edits: HandEdits,
    private readonly folder: Folder,
    private readonly record: FolderRow,
    public source: SourceRow,
    private readonly maxBytes: number,
  ) {}

  async config(isSignedIn: boolean): Promise<void> {
    const { agreed } = this.record;
    const { text, stamp } = await this.read(CONFIG_FILE, !!agreed.settings);
    if (text !== undefined) await this.takeInConfig(text, stamp);
    else if (agreed.settings) throw missingConfig();

    const { status: connectionStatus, diagnosis } = isSignedIn ? SIGNED_IN : this.source;
    const report = {
      awaitsReview: !isTrusted(this.source),
      connectionStatus,
      connectionError: diagnosis?.detail,
    };
    agreed.isProposal = report.awaitsReview && this.source.proposer !== null;
    const wanted = writeConfig(this.source, report, text);
    if (wanted === text) return;
    // As it reads back, so that nothing in Sluice's own write can ever pass for an edit.
    const written = settingsOf(readConfig(wanted));
    if (await this.folder.replace(CONFIG_FILE, wanted, stamp)) agreed.settings = written;
  }

  async rules(): Promise<void> {
    const { agreed, warnings } = this.record;
    const { text, stamp } = await this.read(RULES_FILE, !!agreed.rules);
    const reading = text === undefined ? undefined : readRules(text);
    warnings.push(...(reading?.warnings ?? []));
    const [base, edited] = [agreed.rules ?? {}, reading?.rules ?? {}];
    if (!isDeepStrictEqual(base, edited)) await this.edits.changeRules(this.source, base, edited);
    agreed.rules = reading?.rules;

    const rules = await this.database.read((manager) => findRules(manager, this.source.id));
    const wanted = isDeepStrictEqual(rules, edited) ? text : writeRules(rules, text);
    if (wanted === text) return;
    const written = readRules(wanted!).rules;
    if (await this.folder.replace(RULES_FILE, wanted, stamp)) agreed.rules = written;
  }

  async guide(): Promise<void> {
    const { text, stamp } = await this.read(GUIDE_FILE, !!this.record.agreed.guide);
    await this.attachment('guide', guideIn(text), (guide) => this.folder.replace(GUIDE_FILE, guide, stamp));
  }

  async icon(): Promise<void> {
    const { folder, source, record } = this;
    const stamps = new Map(ICON_FILES.map((name) => [name, folder.stampOf(name)]));
    const put = ({ extension }: Icon, data?: Buffer): Promise<boolean> =>
      folder.replace(`icon.${extension}`, data, stamps.get(`icon.${extension}`)!);
    const found = await readIcon(folder.path, source.config.icon, this.maxBytes, record.warnings);
    await this.attachment('icon', found, async (icon) => {
      if (icon && !(await put(icon, Buffer.from(icon.data, 'base64')))) return false;
      return !found || found.extension === icon?.extension || put(found);
    });
    if (iconFormOf(source.config.icon) !== 'url') return;
    const download = await this.database.read((manager) => findAttachment(manager, source.id, 'download'));
    if (download?.fault && download.url === source.config.icon) {
      record.warnings.push({
        file: CONFIG_FILE,
        line: null,
        cause: `The icon was not downloaded. ${download.fault}`,
      });
    }
  }

  private async takeInConfig(text: string, stamp: string): Promise<void> {
    const { agreed, warnings } = this.record;
    const reading = readConfig(text);
    warnings.push(...reading.warnings);
    const edited = settingsOf(reading);
    if (stamp === agreed.configStamp || isDeepStrictEqual(edited, agreed.settings)) return;
    const base = agreed.settings ?? settingsOf(this.source);
    // With nothing agreed, Sluice may have been stopped just after it wrote this file.
    const mayTrust = !!agreed.settings || !reading.awaitsReview;
    this.source = await this.edits.changeSettings(this.source, base, edited, mayTrust);
    agreed.settings = { ...edited, config: extractSecrets(edited.config, {}, base.config).config };
    agreed.configStamp = stamp;
  }

  private async attachment<Kind extends 'guide' | 'icon'>(
    kind: Kind,
    found: AttachmentKinds[Kind] | undefined,
    write: (value: AttachmentKinds[Kind] | undefined) => Promise<boolean>,
  ): Promise<void> {
    const { agreed } = this.record;
    const digest = digestOfAttachment(found);
    const stored = await this.database.read((manager) => findAttachment(manager, this.source.id, kind));
    const storedDigest = digestOfAttachment(stored);
    if (digest === storedDigest) agreed[kind] = digest;
    else if (digest !== agreed[kind]) {
      await this.edits.changeAttachment(this.source, kind, found);
      agreed[kind] = digest;
    } else if (await write(stored)) agreed[kind] = storedDigest;
  }

  private async read(name: string, isExpected: boolean): Promise<{ text?: string; stamp: string }> {
    const stamp = this.folder.stampOf(name);
    const text = await readTextInside(this.folder.path, name, this.maxBytes);
    if (text !== undefined || !isExpected) return { text, stamp };
    await sleep(ABSENCE_MS);
    const again = await this.read(name, false);
    if (!this.folder.has(CONFIG_FILE)) throw missingConfig();
    return again;
  }
}

function missingConfig(): FileError {
  return new FileError(CONFIG_FILE, null, 'It is missing. Put it back, or remove the whole folder.');
}
