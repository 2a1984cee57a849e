import { readdirSync } from 'node:fs';
import { sha256 } from '@sluice/runtime';
import { namedIconFile } from '@sluice/source-format';
import type { EntityManager } from 'typeorm';
import { AttachmentRow } from '../attachments/attachment.row.ts';
import { SignInStateRow } from '../sign-ins/sign-in-state.row.ts';
import { SourceRow } from '../sources/source.row.ts';
import { FolderRow, type Place } from './folder.row.ts';
import type { Folder } from './folder.ts';

/** What the database holds for one folder. */
interface Holding {
  source?: SourceRow;
  /** Their digests. */
  attachments: string[];
  /** Whether it works through anyone's sign-in. */
  isSignedIn?: boolean;
  seen?: string;
}

/** By slug: for a whole workspace, or for one folder. */
export async function findHoldings(
  manager: EntityManager,
  where: Place | { workspace: string },
): Promise<Map<string, Holding>> {
  const sources = await manager.findBy(SourceRow, where);
  const byId = new Map(sources.map((source): [string, Holding] => [source.id, { source, attachments: [] }]));
  const attachments = await manager.find(AttachmentRow, {
    where: 'slug' in where ? { sourceId: sources[0]?.id ?? '' } : {},
    select: { sourceId: true, kind: true, digest: true },
  });
  for (const { sourceId, digest } of attachments) byId.get(sourceId)?.attachments.push(digest);
  const signIns = await manager.find(SignInStateRow, {
    where: { workspace: where.workspace, status: 'connected' },
    select: { sourceId: true, signInId: true },
  });
  const signedIn = new Set(signIns.map(({ sourceId }) => sourceId));
  for (const [id, holding] of byId) holding.isSignedIn = signedIn.has(id);

  const holdings = new Map(sources.map(({ id, slug }) => [slug, byId.get(id)!]));
  for (const { slug, seen } of await manager.find(FolderRow, { where, select: { slug: true, seen: true } })) {
    holdings.set(slug, { attachments: [], ...holdings.get(slug), seen });
  }
  return holdings;
}

/** Changes with the folder's files and with all that is written into them. It opens no file. */
export function stateOf(folder: Folder, { source, attachments, isSignedIn }: Holding): string {
  const stored = source && [
    source.id,
    source.version,
    source.status,
    source.diagnosis?.detail,
    source.rulesDigest,
    isSignedIn,
  ];
  const onDisk = [folder.path, folder.stamp(namedIconFile(source?.config.icon))];
  return [onDisk, [stored, attachments.toSorted()]].map((part) => sha256(JSON.stringify(part))).join(' ');
}

/** Whether two states differ in the files, and not just in what Sluice has yet to write into them. */
export function differOnDisk(state: string, other: string = ''): boolean {
  return state.split(' ')[0] !== other.split(' ')[0];
}

export function foldersIn(path: string): string[] {
  return readdirSync(path, { withFileTypes: true })
    .filter((entry) => !entry.name.startsWith('.') && !entry.isFile())
    .map(({ name }) => name);
}
