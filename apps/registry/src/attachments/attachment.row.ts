import type { Icon } from '@sluice/contracts';
import { sha256 } from '@sluice/runtime';
import { Column, Entity, type EntityManager, PrimaryColumn } from 'typeorm';

export interface AttachmentKinds {
  guide: string;
  icon: Icon;
  /** The last attempt to fetch the icon, and the version of the source that it was made for. */
  download: { url: string; version: number; fault: string | null };
}
type AttachmentKind = keyof AttachmentKinds;

/** What a source has beside its settings. It is kept here so that every replica can serve it. */
@Entity('registry_attachments')
export class AttachmentRow {
  @PrimaryColumn('text') sourceId!: string;
  @PrimaryColumn('text') kind!: AttachmentKind;
  @Column('text') digest!: string;
  @Column('text') json!: string;
}

export function digestOfAttachment(value: unknown): string | undefined {
  return value === undefined ? undefined : sha256(JSON.stringify(value));
}

export async function findAttachment<Kind extends AttachmentKind>(
  manager: EntityManager,
  sourceId: string,
  kind: Kind,
): Promise<AttachmentKinds[Kind] | undefined> {
  const row = await manager.findOneBy(AttachmentRow, { sourceId, kind });
  return row ? (JSON.parse(row.json) as AttachmentKinds[Kind]) : undefined;
}

/** Without a value, removes it. */
export async function saveAttachment<Kind extends AttachmentKind>(
  manager: EntityManager,
  sourceId: string,
  kind: Kind,
  value: AttachmentKinds[Kind] | undefined,
): Promise<void> {
  const digest = digestOfAttachment(value);
  if (!digest) await manager.delete(AttachmentRow, { sourceId, kind });
  else
    await manager.upsert(AttachmentRow, { sourceId, kind, digest, json: JSON.stringify(value) }, [
      'sourceId',
      'kind',
    ]);
}
