import type { BusRequest } from '../request.ts';

// A request or reply on NATS holds a line for each frame: the request's id, a space, and what `Parcels` packed.

/** What a request's line holds. A reply's holds Nest's `WritePacket`, or nothing if it is a heartbeat. */
export type RequestFrame = Pick<BusRequest, 'input' | 'timeoutMs' | 'wantsUpdates' | 'origin'>;

/** How often a replica tells the caller that it still works on a request. */
export const HEARTBEAT_MS = 1000;

export function lineOf(id: string, packed: string): string {
  return `${id} ${packed}`;
}

export function forEachLine(payload: Uint8Array, use: (id: string, packed: string) => void): void {
  for (const line of textOf(payload).split('\n')) {
    const space = line.indexOf(' ');
    if (space > 0) use(line.slice(0, space), line.slice(space + 1));
  }
}

/** Unlike the NATS client's own decoder, it keeps a byte order mark. */
export function textOf({ buffer, byteOffset, length }: Uint8Array): string {
  return Buffer.from(buffer, byteOffset, length).toString();
}
