import { randomBytes } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DEFAULT_WORKSPACE } from '@sluice/contracts';
import { Database } from '@sluice/database';
import type { EntityManager } from 'typeorm';
import { type RootKey, RootKeys } from './root-keys.ts';
import { seal, unseal } from './seal.ts';
import { WorkspaceKeyRow } from './workspace-key.row.ts';

export interface WorkspaceKey {
  version: number;
  bytes: Uint8Array;
}

/** The versioned key of each workspace. One root key seals them all. */
@Injectable()
export class Keyring implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly roots: RootKeys,
  ) {}

  /** Opens the first workspace's key, or makes it, so that a wrong root key stops the start. */
  async onModuleInit(): Promise<void> {
    await this.database.write((manager) => this.newest(manager, DEFAULT_WORKSPACE));
  }

  async newest(manager: EntityManager, workspace: string): Promise<WorkspaceKey> {
    const row = await manager.findOne(WorkspaceKeyRow, { where: { workspace }, order: { version: 'DESC' } });
    if (row) return this.open(row);
    // Not the newest root key: until a rotation, other replicas may lack that.
    const inUse = await rootKeyInUse(manager);
    return save(manager, inUse ? this.roots.get(inUse) : this.roots.forEmptyVault(), workspace, newKey(1));
  }

  async byVersion(manager: EntityManager, workspace: string, version: number): Promise<WorkspaceKey> {
    return this.open(await manager.findOneByOrFail(WorkspaceKeyRow, { workspace, version }));
  }

  /** Seals every key with `root`, and gives each workspace a new one. Returns the new version of each. */
  async renew(manager: EntityManager, root: RootKey): Promise<Map<string, number>> {
    const versions = new Map<string, number>();
    for (const row of await manager.find(WorkspaceKeyRow, { order: { version: 'ASC' } })) {
      await save(manager, root, row.workspace, await this.open(row));
      versions.set(row.workspace, row.version + 1);
    }
    for (const [workspace, version] of versions) await save(manager, root, workspace, newKey(version));
    return versions;
  }

  private async open({ workspace, version, rootKeyId, sealed }: WorkspaceKeyRow): Promise<WorkspaceKey> {
    return { version, bytes: await unseal(this.roots.get(rootKeyId).bytes, sealed, [workspace, version]) };
  }
}

/** The id of the root key that seals the vault. An empty vault has none. */
export async function rootKeyInUse(manager: EntityManager): Promise<string | undefined> {
  return (await manager.findOneBy(WorkspaceKeyRow, { workspace: DEFAULT_WORKSPACE }))?.rootKeyId;
}

function newKey(version: number): WorkspaceKey {
  return { version, bytes: randomBytes(32) };
}

async function save(
  manager: EntityManager,
  root: RootKey,
  workspace: string,
  key: WorkspaceKey,
): Promise<WorkspaceKey> {
  const { version, bytes } = key;
  const row = {
    workspace,
    version,
    rootKeyId: root.id,
    sealed: await seal(root.bytes, bytes, [workspace, version]),
  };
  await manager.upsert(WorkspaceKeyRow, row, ['workspace', 'version']);
  return key;
}
