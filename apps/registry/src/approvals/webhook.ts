import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  approvalPage,
  type ApprovalState,
  assertMayCarryCredential,
  deleteSecrets,
  getSecretNames,
  type JsonObject,
  postToWebhook,
  SluiceError,
  storeSecrets,
  WEBHOOK_TIMEOUT_MS,
  webhookBinding,
} from '@sluice/contracts';
import { log } from '@sluice/runtime';
import { announcementOf, testAnnouncement } from './announcement.ts';

/** Lets connectors report their own timeout before the bus gives up. */
const GRACE_MS = 2000;

/** A workspace's webhook. Only the vault keeps its address, and only connectors read it. */
@Injectable()
export class Webhook {
  constructor(private readonly bus: Bus) {}

  async set(workspace: string, url: string, allowPrivateNetworkHttp: boolean): Promise<void> {
    const address = new URL(url);
    assertMayCarryCredential(address, allowPrivateNetworkHttp);
    if (address.username || address.password) {
      throw new SluiceError('invalid_input', 'url: Give an address without a user name or password.');
    }
    await this.bus.request(storeSecrets, { ...webhookBinding(workspace), secrets: { url } });
  }

  async isSet(workspace: string): Promise<boolean> {
    return (await this.bus.request(getSecretNames, webhookBinding(workspace))).length > 0;
  }

  async clear(workspace: string): Promise<void> {
    await this.bus.request(deleteSecrets, { workspace, sourceId: webhookBinding(workspace).sourceId });
  }

  async test(workspace: string): Promise<void> {
    if (await this.post(workspace, testAnnouncement(workspace))) return;
    throw new SluiceError('webhook_not_set', `"${workspace}" has no webhook. Run: sluice webhook set`);
  }

  /** Returns at once: a held call never waits for its announcement. */
  announce(approval: ApprovalState, publicUrl: string): void {
    const { workspace } = approval;
    this.post(workspace, announcementOf(approval, publicUrl + approvalPage(approval, workspace))).catch(
      (error: unknown) => log.warn({ err: error, approval: approval.id }, 'an approval was not announced'),
    );
  }

  private post(workspace: string, body: JsonObject): Promise<boolean> {
    return this.bus.request(postToWebhook, { workspace, body }, { timeoutMs: WEBHOOK_TIMEOUT_MS + GRACE_MS });
  }
}
