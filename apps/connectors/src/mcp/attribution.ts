import { setTimeout as sleep } from 'node:timers/promises';
import type { InputRequest, Notice, RelayReply } from '@sluice/contracts';
import { cannotAsk } from '../asking/cannot-ask.ts';

const MAX_DOUBT_MS = 5000;
const RECHECK_MS = 20;
/** How long a source is taken to work on after it has answered, or was told to stop. */
const WINDING_DOWN_MS = 5000;

/** Who waits for a request, and how to reach them. */
export interface Party {
  callerId: string;
  personId: string;
  notify: ((notice: Notice) => void) | undefined;
  ask: ((request: InputRequest) => Promise<RelayReply>) | undefined;
}

// Over stdio, a source's log line or question does not say which call it belongs to. It goes only to a caller who
// alone can be meant, so that one agent never reads or answers what was meant for another.

/** Those whose call has ended. Its source may still log or ask, and that is nobody else's. */
export class Departed {
  /** By caller. */
  private readonly gaveUpAt = new Map<string, number>();
  /** By person: one person's agents share the process's state anyway, and often take turns quickly. */
  private readonly answeredAt = new Map<string, number>();

  gaveUp({ callerId }: Party): void {
    const tooOld = performance.now() - WINDING_DOWN_MS - MAX_DOUBT_MS;
    for (const [other, leftAt] of this.gaveUpAt) if (leftAt < tooOld) this.gaveUpAt.delete(other);
    this.gaveUpAt.set(callerId, performance.now());
  }

  answered({ personId }: Party): void {
    this.answeredAt.set(personId, performance.now());
  }

  /** `open`, and the others who may be meant by what the source sent at `sentAt`. */
  addTo(open: Party[], sentAt: number): Party[] {
    const recent = (times: Map<string, number>): string[] =>
      [...times].filter(([, leftAt]) => leftAt > sentAt - WINDING_DOWN_MS).map(([id]) => id);
    const strangers = recent(this.answeredAt).filter((id) => open.every(({ personId }) => personId !== id));
    return [
      ...open,
      ...[...recent(this.gaveUpAt), ...strangers].map((id) => ({
        callerId: id,
        personId: id,
        notify: undefined,
        ask: undefined,
      })),
    ];
  }
}

export function soleParty(candidates: Party[]): Party | undefined {
  const [first] = candidates;
  return candidates.every(({ callerId }) => callerId === first?.callerId)
    ? (candidates.find(({ ask }) => ask) ?? first)
    : undefined;
}

/** The call that asks stays open until it has its answer, so the doubt shrinks as the others end. */
export async function askSoleParty(stillOpen: () => Party[], request: InputRequest): Promise<RelayReply> {
  for (
    const giveUpAt = performance.now() + MAX_DOUBT_MS;
    performance.now() < giveUpAt;
    await sleep(RECHECK_MS)
  ) {
    const candidates = stillOpen();
    if (candidates.length === 0) return cannotAsk('no call is under way');
    const party = soleParty(candidates);
    if (party) return party.ask?.(request) ?? cannotAsk('its client does not support this');
  }
  return cannotAsk('several agents are using the source, and it is not clear whose this is');
}
