import {
  CLIENT_CAPABILITIES_META_KEY,
  LOG_LEVEL_META_KEY,
  type ServerCapabilities,
} from '@modelcontextprotocol/client';
import {
  type Feature,
  isJsonObject,
  type LogLevel,
  severityOf,
  type JsonObject,
  type Limits,
  type Listing,
  MAX_TIMEOUT_MS,
  type PromptDefinition,
  type RelayReply,
  type RelayRequest,
  SluiceError,
  type McpConfig,
  type ToolDefinition,
  type MirroredParam,
  mirroredParamsOf,
  paramHeaders,
} from '@sluice/contracts';
import type { CallContext, Connection, ConnectionEvents } from '../connector.ts';
import { brokeProtocol } from '../failures/common-failures.ts';
import { keepListening, type Listen } from './keep-listening.ts';
import { checkPrompt, checkTool, type EntryCheck } from './listing/check-entry.ts';
import { withUsableOutputSchemas } from './listing/output-schemas.ts';
import { type List, type ListSource, readList } from './listing/read-list.ts';
import { ResourceWatches } from './resource-watches.ts';
import type { SourceClient } from './source-client.ts';
import type { SourceTransport } from './source-transport.ts';

const HEADER_MISMATCH = -32_020;
const NO_LIST: List = { entries: [], skipped: [] };

/** An open session with an MCP server. */
export class McpConnection implements Connection {
  private readonly closed = new AbortController();
  private readonly watches: ResourceWatches;
  /** The lowest level that an older source was asked to log. Each caller's own level is applied at the gateway. */
  private logSeverity = Infinity;
  /** By tool. Only a remote server of the newer era wants arguments repeated in headers. */
  private mirrored?: Map<unknown, MirroredParam[]>;

  constructor(
    private readonly client: SourceClient,
    private readonly transport: SourceTransport,
    private readonly config: McpConfig,
    private readonly limits: Limits,
    private readonly events: ConnectionEvents,
  ) {
    const isModern = client.getProtocolEra() === 'modern';
    if (isModern && config.mcp.transport !== 'stdio') this.mirrored = new Map();

    transport.onlost = (failure) => events.onLost(this, failure);
    this.watches = new ResourceWatches(client, config.toolTimeoutMs);
    client.onclose = () => {
      this.closed.abort();
      this.watches.endAll();
    };
    client.fallbackNotificationHandler = async ({ method, params = {} }) => {
      if (method === 'notifications/resources/updated') this.watches.updated(params);
      if (method === 'notifications/resources/list_changed') events.onResourcesChanged();
      if (/^notifications\/(tools|prompts)\/list_changed$/.test(method)) events.onListsInDoubt();
    };
    const listen = isModern ? this.subscription() : transport.listen?.bind(transport);
    if (listen) void keepListening(listen, () => events.onListsInDoubt(), this.closed.signal);
  }

  call(request: RelayRequest, context: CallContext): Promise<RelayReply> {
    if (request.method === 'resources/subscribe')
      return this.watches.watch(request.params.uri as string, context);
    if (this.config.mcp.transport === 'stdio' && holdsRoots(request.params.inputResponses))
      return Promise.reject(new SluiceError('forbidden', "A client's roots are never given to this source."));
    const reply = request.logLevel
      ? this.logFrom(request.logLevel).then(() => this.send(request, context))
      : this.send(request, context);
    if (!this.mirrored) return reply;
    return reply.then(async (first) => {
      if (!('error' in first) || first.error.code !== HEADER_MISMATCH) return first;
      // The tool's schema has changed, and the server refused the call before running it.
      this.events.onListsInDoubt();
      const listing = await this.list(AbortSignal.timeout(this.config.toolTimeoutMs)).catch(() => undefined);
      return listing ? this.send(request, context) : first;
    });
  }

  useToken(token: string): void {
    this.transport.useToken?.(token);
  }

  async list(signal: AbortSignal): Promise<Listing> {
    const { client } = this;
    const offers = client.getServerCapabilities() ?? {};
    const mirrored = this.mirrored && new Map<unknown, MirroredParam[]>();
    // A server that declares nothing at all may still have tools.
    const hasTools = offers.tools ?? !(offers.prompts ?? offers.resources);
    const tools = hasTools
      ? await this.read('tools', mirrored ? checkMirroringTool(mirrored) : checkTool, signal)
      : NO_LIST;
    if (tools.error && offers.tools) throw brokeProtocol(this.transport.mask.excerpt(tools.error));
    this.mirrored = mirrored;

    const prompts = offers.prompts ? await this.read('prompts', checkPrompt, signal) : NO_LIST;
    const unread = prompts.error
      ? [{ name: '(prompts)', reason: this.transport.mask.excerpt(prompts.error) }]
      : [];
    const { name = '', version = '' } = client.getServerVersion() ?? {};
    return {
      tools: tools.entries as ToolDefinition[],
      prompts: prompts.entries as PromptDefinition[],
      skipped: [...tools.skipped, ...prompts.skipped, ...unread],
      instructions: client.getInstructions(),
      features: featuresOf(offers),
      server: {
        name: name || 'unnamed',
        version,
        protocolVersion: client.getNegotiatedProtocolVersion() ?? '',
      },
    };
  }

  stderrTail(): string | undefined {
    return this.transport.stderrTail?.();
  }

  close(): Promise<void> {
    return this.transport.close();
  }

  private send(request: RelayRequest, { signal, update, ask, origin }: CallContext): Promise<RelayReply> {
    const { method, params, callerId, personId, wantsProgress, capabilities, logLevel } = request;
    const mirrored = method === 'tools/call' ? this.mirrored?.get(params.name) : undefined;
    return this.client.ask(method, withoutProgressToken(params), {
      signal,
      timeoutMs: this.config.toolTimeoutMs,
      party: { callerId, personId, notify: update, ask },
      wantsProgress,
      traceparent: origin?.traceparent,
      envelope: (capabilities ?? logLevel) && this.envelopeFor(request),
      headers: mirrored && paramHeaders(mirrored, params.arguments),
    });
  }

  /** An agent's roots could widen what a local process reaches on this machine. */
  private envelopeFor({ capabilities = {}, logLevel }: RelayRequest): JsonObject {
    const declared =
      this.config.mcp.transport === 'stdio' ? { ...capabilities, roots: undefined } : capabilities;
    return { [CLIENT_CAPABILITIES_META_KEY]: declared, [LOG_LEVEL_META_KEY]: logLevel };
  }

  private async logFrom(level: LogLevel): Promise<void> {
    const { client, config } = this;
    const isSettable = client.getProtocolEra() === 'legacy' && client.getServerCapabilities()?.logging;
    if (!isSettable || severityOf(level) >= this.logSeverity) return;
    this.logSeverity = severityOf(level);
    // The call itself reports a source that has failed.
    await client.ask('logging/setLevel', { level }, { timeoutMs: config.toolTimeoutMs }).catch(() => {});
  }

  private async read(key: ListSource['key'], check: EntryCheck, signal: AbortSignal): Promise<List> {
    const fetchPage = (params: JsonObject): Promise<RelayReply> =>
      this.client.ask(`${key}/list`, params, { signal, timeoutMs: MAX_TIMEOUT_MS });
    try {
      return await withUsableOutputSchemas(await readList({ key, check, fetchPage }, this.limits), signal);
    } catch (error) {
      signal.throwIfAborted();
      throw error instanceof SluiceError ? brokeProtocol(`${key}/list failed. ${error.message}`) : error;
    }
  }

  private subscription(): Listen | undefined {
    const { tools, prompts, resources } = this.client.getServerCapabilities() ?? {};
    if (!tools?.listChanged && !prompts?.listChanged && !resources?.listChanged) return undefined;
    const filter = {
      toolsListChanged: tools?.listChanged,
      promptsListChanged: prompts?.listChanged,
      resourcesListChanged: resources?.listChanged,
    };
    return async (onOpen) => {
      const subscription = await this.client.listen(filter);
      onOpen();
      return subscription.closed;
    };
  }
}

function holdsRoots(responses: unknown): boolean {
  return (
    isJsonObject(responses) && Object.values(responses).some((each) => isJsonObject(each) && 'roots' in each)
  );
}

function featuresOf({ resources, completions }: ServerCapabilities): Feature[] {
  const offered = { resources, subscriptions: resources?.subscribe, completions };
  return (Object.keys(offered) as Feature[]).filter((feature) => offered[feature]);
}

function checkMirroringTool(mirrored: Map<unknown, MirroredParam[]>): EntryCheck {
  return (entry) => {
    const tool = checkTool(entry);
    if (typeof tool === 'string') return tool;
    const params = mirroredParamsOf(tool.inputSchema as JsonObject);
    if (typeof params === 'string') return params;
    if (params.length > 0 && !mirrored.has(tool.name)) mirrored.set(tool.name, params);
    return tool;
  };
}

/** A caller's own token could name another caller's request on this connection. */
function withoutProgressToken(params: JsonObject): JsonObject {
  if (!isJsonObject(params._meta) || !('progressToken' in params._meta)) return params;
  const { progressToken: _own, ...meta } = params._meta;
  return { ...params, _meta: meta };
}
