import { Injectable } from '@nestjs/common';
import type { JsonObject } from '@sluice/contracts';
import { Peers } from '../replicas/peers.ts';
import { ChangeNotices } from './change-notices.ts';

/** Puts a notification on a session's stream, whichever gateway holds that. */
@Injectable()
export class SessionNotices {
  constructor(
    private readonly notices: ChangeNotices,
    private readonly peers: Peers,
  ) {}

  tell(sessionId: string, method: string, params: JsonObject): void {
    const notification = { jsonrpc: '2.0', method, params };
    const stream = this.notices.streamOf(sessionId);
    if (stream) stream.outlet.notify(notification);
    else void this.peers.share({ kind: 'notice', sessionId, notification });
  }
}
