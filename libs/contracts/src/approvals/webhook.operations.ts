import * as z from 'zod';
import { defineOperation } from '../core/operation.ts';
import { WEBHOOK_TIMEOUT_MS } from './webhook.messages.ts';

export const setWebhook = defineOperation({
  name: 'set_webhook',
  summary: "Announce each of the workspace's new approvals at an address, in a form that Slack accepts.",
  service: 'registry',
  http: 'PUT /workspaces/:workspace/webhook',
  access: 'admin',
  input: z.strictObject({
    url: z
      .url({ protocol: /^https?$/, error: 'Give a full https:// address' })
      .max(8192)
      .describe('A secret: it is never shown again.'),
    allowPrivateNetworkHttp: z.boolean().default(false),
  }),
  output: z.object({ set: z.literal(true) }),
  errors: ['insecure_credential'],
});

export const showWebhook = defineOperation({
  name: 'show_webhook',
  summary: 'Say whether the workspace has a webhook. Nothing reads its address back.',
  service: 'registry',
  http: 'GET /workspaces/:workspace/webhook',
  access: 'admin',
  input: z.strictObject({}),
  output: z.object({ set: z.boolean() }),
  errors: [],
});

export const testWebhook = defineOperation({
  name: 'test_webhook',
  summary: 'Send a test message to the webhook.',
  service: 'registry',
  http: 'POST /workspaces/:workspace/webhook/test',
  access: 'admin',
  input: z.strictObject({}),
  output: z.object({ delivered: z.literal(true) }),
  errors: ['webhook_not_set', 'webhook_failed'],
  timeoutMs: WEBHOOK_TIMEOUT_MS + 10_000,
});

export const clearWebhook = defineOperation({
  name: 'clear_webhook',
  summary: 'Stop announcing approvals, and forget the address.',
  service: 'registry',
  http: 'DELETE /workspaces/:workspace/webhook',
  access: 'admin',
  input: z.strictObject({}),
  output: z.object({ set: z.literal(false) }),
  errors: [],
});
