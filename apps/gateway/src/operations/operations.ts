import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  type Caller,
  type Invocation,
  type JsonObject,
  type LibraryOperation,
  type Operation,
  parseInput,
} from '@sluice/contracts';
import type { Origin } from '@sluice/runtime';
import { AuditLog } from '../audit/audit-log.ts';
import { AuditTrail } from '../audit/audit-trail.ts';
import { doubtAfterTimeout } from '../calls/doubt.ts';
import { RateLimiter } from '../calls/rate-limiter.ts';
import type { Usage } from '../calls/usage.ts';
import { PublicAddress } from '../http/public-address.ts';
import { Libraries } from '../libraries/libraries.ts';
import { assertAccess } from './assert-access.ts';
import { OwnOperations } from './own-operations.ts';

/** The one way to an operation, from REST and MCP alike: access, input, audit, handler, audit. */
@Injectable()
export class Operations {
  constructor(
    private readonly own: OwnOperations,
    private readonly limiter: RateLimiter,
    private readonly audit: AuditLog,
    private readonly bus: Bus,
    private readonly publicAddress: PublicAddress,
    private readonly libraries: Libraries,
  ) {}

  async invoke(
    caller: Caller,
    operation: Operation,
    raw: unknown,
    origin?: Origin,
    address?: string,
  ): Promise<unknown> {
    const isRead = operation.method === 'GET';
    const hidesArguments = operation.takesPassword ?? operation.access === 'public';
    const subject = { kind: 'operation', tool: operation.name, source: null, target: null } as const;
    const trail = new AuditTrail(this.audit, caller, { ...subject }, hidesArguments ? {} : raw, origin);

    let usage: Usage | undefined;
    let output: unknown;
    try {
      if (caller.agent) usage = this.limiter.admit(caller);
      const publicUrl = this.publicAddress.url;
      assertAccess(caller, operation, raw, publicUrl);
      const input = parseInput(operation.input, raw);
      Object.assign(trail.subject, operation.about?.(input));
      if (!isRead) await trail.start();
      const sent = this.dispatch(operation, { caller, input, publicUrl, address }, trail.watch.origin);
      output = await (isRead ? sent : sent.catch(doubtAfterTimeout));
      Object.assign(trail.subject, operation.aboutOutput?.(output));
    } catch (error) {
      return await trail.fail(error);
    } finally {
      usage?.end();
    }
    // A person who only looks leaves no record.
    if (caller.agent ?? !isRead) await trail.finish('ok');
    else trail.watch.end('ok', null);
    return output;
  }

  private dispatch(
    operation: Operation,
    invocation: Invocation<JsonObject>,
    origin?: Origin,
  ): Promise<unknown> {
    if (operation.service === 'library')
      return this.libraries.runForPerson(operation as unknown as LibraryOperation, invocation, origin);
    return operation.service === 'gateway'
      ? this.own.run(operation, invocation)
      : this.bus.request(operation, invocation, { timeoutMs: operation.timeoutMs, origin });
  }
}
