import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { Bus, NoResponders } from '@sluice/bus';
import { type Message, type SessionNews, shareSessionNews } from '@sluice/contracts';
import { log } from '@sluice/runtime';

const MAX_SILENCE_MS = 5000;
const ANSWER_TIMEOUT_MS = 2000;

/** The other gateways, known by their reports. With none, nothing here sends a message. */
@Injectable()
export class Peers extends EventEmitter<{ joined: [instance: string]; left: [instance: string] }> {
  private readonly heardAt = new Map<string, number>();

  constructor(private readonly bus: Bus) {
    super();
  }

  get count(): number {
    return this.heardAt.size;
  }

  heardFrom(instance: string): void {
    const isNew = !this.heardAt.has(instance);
    this.heardAt.set(instance, performance.now());
    if (isNew) this.emit('joined', instance);
  }

  forget(instance: string): void {
    if (this.heardAt.delete(instance)) this.emit('left', instance);
  }

  forgetSilent(): void {
    for (const [instance, at] of this.heardAt)
      if (performance.now() - at > MAX_SILENCE_MS) this.forget(instance);
  }

  /**
   * Resolves once each has acted on it, so that the client's next request finds it done on any of them. True if one
   * has settled it.
   */
  async share(news: SessionNews, only?: string): Promise<boolean> {
    return (await this.ask(shareSessionNews, news, only)).includes(true);
  }

  /** The answers of those that give one in time. */
  async ask<Input, Output>(message: Message<Input, Output>, input: Input, only?: string): Promise<Output[]> {
    const answers = (only ? [only] : [...this.heardAt.keys()]).map((to) =>
      this.bus.request(message, input, { to, once: true, timeoutMs: ANSWER_TIMEOUT_MS }).then(
        (answer) => [answer],
        (error: Error) => {
          if (error instanceof NoResponders) this.forget(to);
          else log.warn({ cause: error.message }, 'another gateway did not answer');
          return [];
        },
      ),
    );
    return (await Promise.all(answers)).flat();
  }
}
