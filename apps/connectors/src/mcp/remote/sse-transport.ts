import type { JSONRPCMessage } from '@modelcontextprotocol/client';
import { stringifyJson } from '@sluice/contracts';
import { brokeProtocol } from '../../failures/common-failures.ts';
import type { SourceFailure } from '../../failures/source-failure.ts';
import type { HttpRequest } from '../../http/exchange.ts';
import { responseIdIn } from '../envelope.ts';
import type { PendingRequest } from '../source-transport.ts';
import { NOTICE_TIMEOUT_MS, RemoteTransport } from './remote-transport.ts';

/** A streamable HTTP server may open a stream too, but it names no endpoint. */
const ENDPOINT_TIMEOUT_MS = 5000;

/** The HTTP+SSE transport of 2024-11-05: answers come on one stream, which first names where to post. */
export class SseTransport extends RemoteTransport {
  private postPath?: string;

  start(): Promise<void> {
    const { endpoint } = this;
    return new Promise((resolve, reject) => {
      let overdue: NodeJS.Timeout | undefined;
      const end = (failure: SourceFailure, isOrderly: boolean = false): void => {
        clearTimeout(overdue);
        reject(failure);
        this.lose(failure, isOrderly);
      };
      const noEndpoint = (): void => end(brokeProtocol(`${endpoint.label} named no endpoint for messages.`));

      endpoint.send(
        { method: 'GET', path: endpoint.path, headers: this.streamHeaders() },
        {
          openRequests: this.pending,
          onStream: () => (overdue = setTimeout(noEndpoint, ENDPOINT_TIMEOUT_MS)),
          onEvent: ({ event, data }) => {
            if (event !== 'endpoint') return this.receive(data);
            clearTimeout(overdue);
            this.postPath = endpoint.pathOf(data.trim());
            if (this.postPath) resolve();
            else
              end(
                brokeProtocol(
                  `${endpoint.label} named an endpoint on another origin. Sluice sends nothing there.`,
                ),
              );
          },
          onOversized: (start, last) =>
            this.postPath ? this.failOversized(responseIdIn(start, last)) : noEndpoint(),
          onEnd: (response) =>
            end(response.status < 300 ? this.notMcp(response) : endpoint.refusal(response), true),
          onFailure: end,
        },
      );
    });
  }

  protected get hasSession(): boolean {
    return true;
  }

  protected async transmit(message: JSONRPCMessage, request?: PendingRequest): Promise<void> {
    const post: HttpRequest = {
      method: 'POST',
      path: this.postPath!,
      headers: this.headers,
      body: stringifyJson(message),
    };
    if (!request) return this.endpoint.deliver(post, NOTICE_TIMEOUT_MS);
    const exchange = this.endpoint.send(post, {
      onEvent: ({ data }) => this.receive(data),
      onOversized: () => this.failOversized(request.id),
      onEnd: (response) =>
        response.status < 300 ? this.receive(response.text) : this.settleRefused(request, response),
      onFailure: (failure) => this.fail(request.id, failure),
    });
    request.abandon = () => exchange.abort();
  }

  protected release(): Promise<void> {
    return this.endpoint.close();
  }
}
