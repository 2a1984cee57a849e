import { hostname } from 'node:os';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Bus, NoResponders } from '@sluice/bus';
import { checkRootKey, type OutputOf, SluiceError } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Not } from 'typeorm';
import { RootKeys } from '../keys/root-keys.ts';
import { ReplicaRow } from './replica.row.ts';

type Answer = OutputOf<typeof checkRootKey>;

/** Makes sure that every running replica has a root key, before the vault is sealed with it. */
@Injectable()
export class RollCall implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly roots: RootKeys,
    private readonly bus: Bus,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    if (this.bus.hasReplicas)
      await this.database.write((manager) => manager.insert(ReplicaRow, { address: this.bus.instance }));
  }

  async assertAllHave(keyId: string): Promise<void> {
    const others = await this.database.read((manager) =>
      manager.findBy(ReplicaRow, { address: Not(this.bus.instance) }),
    );
    const answers = await Promise.all(others.map(({ address }) => this.ask(address, keyId)));
    const lacking = answers.flatMap((answer) => (answer && !answer.hasKey ? [answer.replica] : []));
    if (lacking.length === 0) return;
    const nextStep = this.roots.areGenerated
      ? `Replicas must share ${this.roots.origin}, or get their keys from SLUICE_ROOT_KEY or SLUICE_ROOT_KEY_FILE.`
      : `Give every replica the keys in ${this.roots.origin}, then rotate again.`;
    throw new SluiceError(
      'root_key_not_shared',
      `Nothing was rotated: a vault replica lacks the new root key (${lacking.join(', ')}). ${nextStep}`,
    );
  }

  answer(keyId: string): Answer {
    return { hasKey: this.roots.has(keyId), replica: `process ${process.pid} on ${hostname()}` };
  }

  private async ask(address: string, keyId: string): Promise<Answer | undefined> {
    try {
      return await this.bus.request(checkRootKey, { keyId }, { to: address });
    } catch (error) {
      if (!(error instanceof NoResponders)) throw error;
      await this.database.write((manager) => manager.delete(ReplicaRow, { address }));
      return undefined;
    }
  }
}
