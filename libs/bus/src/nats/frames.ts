import type { BusRequest } from '../request.ts';

/** What a request's payload holds. A reply's holds Nest's `WritePacket`. */
export type RequestFrame = Pick<BusRequest, 'input' | 'timeoutMs' | 'wantsUpdates' | 'origin'>;

/** Sent to every replica, with the request's reply subject as its payload. */
export const CANCEL = 'cancel';
