import type { OutgoingHttpHeaders } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseJson, SluiceError, stringifyJson } from '@sluice/contracts';
import { linesIn } from '../input/lines.ts';
import { checkedToken } from '../server/target.ts';
import { GatewayLink, readMessages } from './gateway-link.ts';
import type { Message } from './message.ts';
import { SessionSettings } from './session-settings.ts';

const VERSION_KEY = 'io.modelcontextprotocol/protocolVersion';
const PARSE_ERROR = -32_700;
const SERVER_ERROR = -32_000;
const REOPEN_PAUSE_MS = 500;
const LISTS = ['tools', 'prompts', 'resources'];

export async function serveOverStdio(path: string): Promise<void> {
  const key = process.env.SLUICE_KEY;
  if (!key) {
    throw new SluiceError(
      'unauthenticated',
      "Set SLUICE_KEY to an agent's key. Make one with: sluice key create AGENT",
    );
  }
  const bridge = new StdioBridge(new GatewayLink(path, checkedToken(key.trim(), 'SLUICE_KEY')));
  for await (const line of linesIn(process.stdin.setEncoding('utf8'))) {
    if (line.trim()) await bridge.take(line.trim());
  }
  await bridge.finish();
}

/** Carries lines to the gateway and messages back, unchanged. All the checks are the gateway's. */
class StdioBridge {
  private readonly running = new Map<Promise<void>, { message: Message; stop: AbortController }>();
  private readonly ended = new AbortController();
  private readonly settings = new SessionSettings();
  private session: OutgoingHttpHeaders = {};

  constructor(private readonly link: GatewayLink) {}

  /** Waits only for `initialize`, whose session the next line needs. */
  async take(line: string): Promise<void> {
    let message: Message;
    try {
      message = (parseJson(line) ?? {}) as Message;
    } catch (error) {
      return printError(null, PARSE_ERROR, (error as Error).message);
    }
    if (message.method === 'notifications/cancelled') return this.cancel(message.params?.requestId);
    const stop = new AbortController();
    const work =
      message.method === 'subscriptions/listen'
        ? this.listen(stop.signal, message, line)
        : this.post(stop.signal, message, line);
    this.running.set(work, { message, stop });
    void work.then(() => this.running.delete(work));
    if (message.method === 'initialize') await work;
  }

  /** Lets the calls that are under way answer. */
  async finish(): Promise<void> {
    this.ended.abort();
    await Promise.all(this.running.keys());
  }

  /** The gateway takes a closed request as its cancellation, in both eras. */
  private cancel(id: unknown): void {
    for (const { message, stop } of this.running.values()) if (message.id === id) stop.abort();
  }

  private async post(signal: AbortSignal, message: Message, line: string): Promise<void> {
    const id = message.method === undefined ? undefined : message.id;
    try {
      const response = await this.link.open(
        { method: 'POST', headers: this.headersFor(message), signal },
        line,
      );
      const sessionId = response.headers['mcp-session-id'];
      // A refusal from before the body was read, such as of the key, has no id.
      const isRefusal = response.statusCode! >= 400;
      await readMessages(response, (json) => {
        this.settings.note(message, line, json);
        print(isRefusal ? stringifyJson({ ...(parseJson(json) as Message), id: id ?? null }) : json);
      });
      if (!sessionId) return;
      this.session = { 'mcp-session-id': sessionId };
      void this.listen(this.ended.signal);
    } catch (error) {
      if (signal.aborted || id === undefined) return;
      const cause = (error as Error).message;
      const lost = `The connection to Sluice failed (${cause}). The call may have taken effect: check before you repeat it.`;
      printError(id, SERVER_ERROR, error instanceof SluiceError ? cause : lost);
    }
  }

  /** Holds the stream of notices open across restarts: the session's, or the one that `request` asks for. */
  private async listen(stop: AbortSignal, request?: Message, line?: string): Promise<void> {
    const signal = AbortSignal.any([stop, this.ended.signal]);
    const options = { method: request ? 'POST' : 'GET', headers: this.headersFor(request ?? {}), signal };
    for (let isFirst = true; !signal.aborted; isFirst = false) {
      try {
        const response = await this.link.open(options, line);
        const isRefused = response.statusCode! >= 400 && response.statusCode! < 500;
        if (response.statusCode! < 500) this.link.isInDoubt = false;
        if (!isFirst && response.statusCode === 200) this.catchUp(signal, request);
        await readMessages(response, (json) => {
          const { method, error } = parseJson(json) as Message;
          if (isRefused && request) print(stringifyJson({ jsonrpc: '2.0', id: request.id, error }));
          if (method && (isFirst || method !== 'notifications/subscriptions/acknowledged')) print(json);
        });
        if (isRefused) return;
      } catch {
        // Opened again below.
      }
      if (!signal.aborted) this.link.isInDoubt = true;
      await sleep(REOPEN_PAUSE_MS, null, { signal }).catch(() => {});
    }
  }

  /** During a gap the lists may have changed, and Sluice may have forgotten the session's settings. */
  private catchUp(signal: AbortSignal, request?: Message): void {
    const params = request && { _meta: { 'io.modelcontextprotocol/subscriptionId': request.id } };
    for (const list of LISTS) {
      if (!request || request.params?.notifications?.[`${list}ListChanged`] === true)
        print(stringifyJson({ jsonrpc: '2.0', method: `notifications/${list}/list_changed`, params }));
    }
    if (!request) this.repeatSettings(signal).catch(() => {});
  }

  /** If the connection fails again, so does the stream, and the next one starts this over. */
  private async repeatSettings(signal: AbortSignal): Promise<void> {
    for (const line of this.settings.lines)
      await readMessages(
        await this.link.open({ method: 'POST', headers: this.session, signal }, line),
        () => {},
      );
  }

  private headersFor({ method, params }: Message): OutgoingHttpHeaders {
    const version = params?._meta?.[VERSION_KEY];
    if (typeof version !== 'string') return this.session;
    const name = params?.name ?? params?.uri;
    return {
      'mcp-protocol-version': version,
      'mcp-method': method,
      ...(typeof name === 'string' && { 'mcp-name': `=?base64?${Buffer.from(name).toString('base64')}?=` }),
    };
  }
}

function print(json: string): void {
  process.stdout.write(`${json}\n`);
}

function printError(id: Message['id'], code: number, message: string): void {
  print(stringifyJson({ jsonrpc: '2.0', id, error: { code, message } }));
}
