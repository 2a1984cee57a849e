import { setImmediate as nextTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { VaultRotation } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { LessThan } from 'typeorm';
import { Keyring, rootKeyInUse } from '../keys/keyring.ts';
import { RootKeys } from '../keys/root-keys.ts';
import { WorkspaceKeyRow } from '../keys/workspace-key.row.ts';
import { SecretStore } from '../secrets/secret.store.ts';
import { RollCall } from './roll-call.ts';

/** Every secret opens after each of its steps, so it can be cut short anywhere. The next one finishes the work. */
@Injectable()
export class Rotation {
  constructor(
    private readonly database: Database,
    private readonly roots: RootKeys,
    private readonly keyring: Keyring,
    private readonly secrets: SecretStore,
    private readonly rollCall: RollCall,
  ) {}

  async run(): Promise<VaultRotation> {
    const { roots } = this;
    const [inUse, root] = await this.database.write(
      async (manager) =>
        [await rootKeyInUse(manager), roots.areGenerated ? roots.generate() : roots.newest()] as const,
    );
    const isNew = root.id !== inUse;
    if (isNew) await this.rollCall.assertAllHave(root.id);
    const versions = await this.database.write((manager) => this.keyring.renew(manager, root));

    let secrets = 0;
    for (const [workspace, version] of versions) {
      for (let count; (count = await this.secrets.resealSome(workspace, version)) > 0; await nextTurn())
        secrets += count;
      await this.database.write((manager) =>
        manager.delete(WorkspaceKeyRow, { workspace, version: LessThan(version) }),
      );
    }
    await this.database.dropOldPages();
    return { workspaces: versions.size, secrets, rootKey: { id: root.id, isNew, origin: roots.origin } };
  }
}
