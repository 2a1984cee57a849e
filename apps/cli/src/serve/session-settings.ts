import { parseJson } from '@sluice/contracts';
import type { Message } from './message.ts';

/**
 * The requests that gave an older client's session its log level and subscriptions. A restart forgets those, and the
 * client cannot know of it.
 */
export class SessionSettings {
  private readonly byTopic = new Map<string, string>();

  get lines(): Iterable<string> {
    return this.byTopic.values();
  }

  /** Takes each message that comes in reply to a request. */
  note({ method, params }: Message, line: string, reply: string): void {
    const isLevel = method === 'logging/setLevel';
    const topic = isLevel ? method : `uri ${JSON.stringify(params?.uri)}`;
    if (method === 'resources/unsubscribe') this.byTopic.delete(topic);
    else if ((isLevel || method === 'resources/subscribe') && (parseJson(reply) as Message).result)
      this.byTopic.set(topic, line);
  }
}
