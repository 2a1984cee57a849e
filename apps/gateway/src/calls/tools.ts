import { Injectable } from '@nestjs/common';
import {
  type Caller,
  callTool,
  type JsonObject,
  LIBRARY_TOOLS,
  OPERATIONS,
  type RelayReply,
  stringifyJson,
  waitForApproval,
} from '@sluice/contracts';
import { ApprovalWaits } from '../approvals/approval-waits.ts';
import { Operations } from '../operations/operations.ts';
import type { Call } from './call.ts';
import { omitNulls } from './omit-nulls.ts';
import { SourceCalls } from './source-calls.ts';

const OPERATIONS_BY_NAME = new Map(
  OPERATIONS.filter(({ name }) => !LIBRARY_TOOLS.has(name)).map((operation) => [operation.name, operation]),
);

/** Calls a tool by name, whether it is a source's or one of Sluice's own operations. */
@Injectable()
export class Tools {
  constructor(
    private readonly sourceCalls: SourceCalls,
    private readonly operations: Operations,
    private readonly waits: ApprovalWaits,
  ) {}

  call(caller: Caller, call: Call): Promise<RelayReply> {
    const operation = call.slug === undefined ? OPERATIONS_BY_NAME.get(call.name) : undefined;
    if (!operation) {
      return call.beingDecided
        ? this.waits.callOrWait(caller, call)
        : this.sourceCalls.call(caller, 'tools', call);
    }
    // A client would answer the source's question by waiting again, which cannot go on with the stored call.
    if (operation === waitForApproval)
      return this.waits.waitAndRun(caller, { ...call, capabilities: undefined });

    // Only the inner call is checked and recorded. With bad input there is none, and the operation is refused.
    const inner = operation === callTool ? callTool.input.safeParse(call.arguments).data : undefined;
    if (inner)
      return this.call(caller, { ...call, name: inner.name, arguments: inner.arguments ?? undefined });

    const input = omitNulls(operation, call.arguments);
    return this.operations.invoke(caller, operation, input, call.origin).then((output) => ({
      result: {
        content: [{ type: 'text', text: stringifyJson(output) }],
        structuredContent: output as JsonObject,
      },
    }));
  }
}
