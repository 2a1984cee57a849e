import { UrlElicitationRequiredError } from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { canAnswer, type JsonObject, type SluiceError } from '@sluice/contracts';
import { LRUCache } from 'lru-cache';
import type { Held } from '../approvals/approval-errors.ts';
import { askableCapabilitiesAt } from './client-abilities.ts';
import type { Exchange } from './exchange.ts';
import { SessionNotices } from './session-notices.ts';

export const APPROVAL_KEY = 'sluice_approval';
const SESSIONS_REMEMBERED = 10_000;

/** Whether this is the repeat of a held call, whose link the person has just agreed to open. */
export function openedLink(exchange: Exchange): boolean {
  return answerIn(exchange)?.action === 'accept';
}

@Injectable()
export class ApprovalElicitations {
  /** By approval: the session of the older era that was last asked to open it. */
  private readonly sessionsAsked = new LRUCache<string, string>({ max: SESSIONS_REMEMBERED });

  constructor(private readonly notices: SessionNotices) {}

  /**
   * Has the client show a held call's link to its person: by a result in the newer era, and by throwing in the
   * older. Gives nothing if the client cannot, or has been asked already.
   */
  ask(exchange: Exchange, error: SluiceError): JsonObject | undefined {
    const { visit } = exchange;
    const { approvalId, link: url, tool } = error.extra as Held;
    const params = { mode: 'url', url, message: `${tool} needs your approval before it runs.` } as const;
    const request = { method: 'elicitation/create', params };
    if (!canAnswer(askableCapabilitiesAt(exchange) ?? {}, request) || answerIn(exchange)) return undefined;
    if (visit.era === 'legacy') {
      this.sessionsAsked.set(approvalId, visit.sessionId);
      throw new UrlElicitationRequiredError([{ ...params, elicitationId: approvalId }], error.message);
    }
    // No request state: the repeated call finds its approval by its caller and arguments.
    return {
      resultType: 'input_required',
      inputRequests: { [APPROVAL_KEY]: request },
    };
  }

  /** Lets those clients repeat their calls by themselves. One that misses the notice leaves that to its person. */
  complete(approvalIds: string[]): void {
    for (const elicitationId of approvalIds) {
      const sessionId = this.sessionsAsked.get(elicitationId);
      if (sessionId === undefined) continue;
      this.sessionsAsked.delete(elicitationId);
      this.notices.tell(sessionId, 'notifications/elicitation/complete', { elicitationId });
    }
  }
}

function answerIn({ request }: Exchange): JsonObject | undefined {
  return (request.params?.inputResponses as Record<string, JsonObject> | undefined)?.[APPROVAL_KEY];
}
