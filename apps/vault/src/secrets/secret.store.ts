import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { SecretBinding, Secrets } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { sha256 } from '@sluice/runtime';
import { type EntityManager, In, LessThan, Not } from 'typeorm';
import { Keyring, type WorkspaceKey } from '../keys/keyring.ts';
import { type Context, seal, unseal } from '../keys/seal.ts';
import { SecretRow } from './secret.row.ts';

const RESEALED_AT_ONCE = 100;

type Place = Pick<SecretRow, 'workspace' | 'sourceId' | 'ownerId' | 'destinationHash'>;

@Injectable()
export class SecretStore {
  constructor(
    private readonly database: Database,
    private readonly keyring: Keyring,
  ) {}

  store(binding: SecretBinding, secrets: Secrets): Promise<void> {
    return this.database.write((manager) => this.put(manager, placeOf(binding), secrets));
  }

  open(binding: SecretBinding): Promise<Secrets> {
    return this.database.read((manager) => this.get(manager, placeOf(binding)));
  }

  swap(binding: SecretBinding, expected: Secrets, secrets: Secrets): Promise<boolean> {
    const place = placeOf(binding);
    return this.database.write(async (manager) => {
      const stored = await this.get(manager, place);
      const isGone = Object.keys(stored).length === 0;
      if (isGone || Object.entries(expected).some(([name, value]) => (stored[name] ?? '') !== value))
        return false;
      await this.put(manager, place, secrets);
      return true;
    });
  }

  async names(binding: SecretBinding): Promise<string[]> {
    const rows = await this.database.read((manager) => manager.findBy(SecretRow, placeOf(binding)));
    return rows.map(({ name }) => name);
  }

  /** Leaves the sign-ins to auth, which revokes them first. */
  async delete(workspace: string, sourceId: string): Promise<void> {
    await this.database.write((manager) => manager.delete(SecretRow, { workspace, sourceId, ownerId: '' }));
  }

  async deleteNamed(binding: SecretBinding, names: string[]): Promise<void> {
    await this.database.write((manager) =>
      manager.delete(SecretRow, { ...placeOf(binding), name: In(names) }),
    );
  }

  async deleteOwned(workspace: string, sourceId: string, owner?: string): Promise<void> {
    const ownerId = owner ?? Not('');
    await this.database.write((manager) => manager.delete(SecretRow, { workspace, sourceId, ownerId }));
  }

  auditKey(workspace: string): Promise<string> {
    // No destination hashes to the empty text, so `open` can never return this key.
    const place: Place = { workspace, sourceId: 'audit', ownerId: '', destinationHash: '' };
    return this.database.write(async (manager) => {
      const stored = await this.get(manager, place);
      if (stored.key) return stored.key;
      const key = randomBytes(32).toString('base64url');
      await this.put(manager, place, { key });
      return key;
    });
  }

  /** Moves a few secrets from keys older than `version` to the newest. Returns how many. */
  resealSome(workspace: string, version: number): Promise<number> {
    return this.database.write(async (manager) => {
      const where = { workspace, keyVersion: LessThan(version) };
      const rows = await manager.find(SecretRow, { where, take: RESEALED_AT_ONCE });
      const key = await this.keyring.newest(manager, workspace);
      for (const [row, value] of await this.opened(manager, rows))
        await save(manager, key, row, row.name, value);
      return rows.length;
    });
  }

  private async put(manager: EntityManager, place: Place, secrets: Secrets): Promise<void> {
    const key = await this.keyring.newest(manager, place.workspace);
    for (const [name, value] of Object.entries(secrets)) await save(manager, key, place, name, value);
  }

  private async get(manager: EntityManager, place: Place): Promise<Secrets> {
    const opened = await this.opened(manager, await manager.findBy(SecretRow, place));
    return Object.fromEntries(opened.map(([{ name }, value]) => [name, value]));
  }

  /** The rows are of one workspace. */
  private async opened(manager: EntityManager, rows: SecretRow[]): Promise<[SecretRow, string][]> {
    const keys: Record<number, WorkspaceKey> = {};
    const opened: [SecretRow, string][] = [];
    for (const row of rows) {
      const { workspace, keyVersion, sealed, name } = row;
      const key = (keys[keyVersion] ??= await this.keyring.byVersion(manager, workspace, keyVersion));
      opened.push([row, Buffer.from(await unseal(key.bytes, sealed, contextOf(row, name))).toString()]);
    }
    return opened;
  }
}

async function save(
  manager: EntityManager,
  key: WorkspaceKey,
  place: Place,
  name: string,
  value: string,
): Promise<void> {
  const sealed = await seal(key.bytes, Buffer.from(value), contextOf(place, name));
  const row: SecretRow = { ...place, name, keyVersion: key.version, sealed };
  await manager.upsert(SecretRow, row, ['workspace', 'sourceId', 'ownerId', 'destinationHash', 'name']);
}

function placeOf({ workspace, sourceId, ownerId, destination }: SecretBinding): Place {
  return { workspace, sourceId, ownerId: ownerId ?? '', destinationHash: sha256(destination) };
}

function contextOf({ workspace, sourceId, ownerId, destinationHash }: Place, name: string): Context {
  return [workspace, sourceId, ownerId, destinationHash, name];
}
