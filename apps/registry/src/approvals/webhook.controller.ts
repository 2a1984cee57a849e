import { Controller } from '@nestjs/common';
import { Handles } from '@sluice/bus';
import { clearWebhook, type InputOf, setWebhook, showWebhook, testWebhook } from '@sluice/contracts';
import { Webhook } from './webhook.ts';

@Controller()
export class WebhookController {
  constructor(private readonly webhook: Webhook) {}

  @Handles(setWebhook)
  async set({ caller, input }: InputOf<typeof setWebhook>): Promise<{ set: true }> {
    await this.webhook.set(caller.workspace, input.url, input.allowPrivateNetworkHttp);
    return { set: true };
  }

  @Handles(showWebhook)
  async show({ caller }: InputOf<typeof showWebhook>): Promise<{ set: boolean }> {
    return { set: await this.webhook.isSet(caller.workspace) };
  }

  @Handles(testWebhook)
  async test({ caller }: InputOf<typeof testWebhook>): Promise<{ delivered: true }> {
    await this.webhook.test(caller.workspace);
    return { delivered: true };
  }

  @Handles(clearWebhook)
  async clear({ caller }: InputOf<typeof clearWebhook>): Promise<{ set: false }> {
    await this.webhook.clear(caller.workspace);
    return { set: false };
  }
}
