import {
  addSource,
  type AuditRecord,
  callTool,
  createKey,
  type JsonObject,
  listAudit,
  listSources,
  listTools,
  type Operation,
  type Page,
  SluiceClient,
  type SourceDetail,
} from '@sluice/contracts';
import type { z } from 'zod';
import { http } from './http.ts';
import type { Source } from './source.ts';

type KeyOptions = Omit<z.input<typeof createKey.input>, 'agent'>;
type SourceOptions = Partial<z.input<typeof addSource.input>['config']> & { wait?: boolean };

/** A person or an agent in one workspace, over REST. A refusal rejects with its `SluiceError`. */
export class Actor {
  constructor(
    readonly server: { url: string },
    readonly token: string,
    readonly workspace: string = 'default',
  ) {}

  in(workspace: string): Actor {
    return new Actor(this.server, this.token, workspace);
  }

  run<Input extends z.ZodObject, Output extends z.ZodType>(
    operation: Operation<Input, Output, unknown>,
    input: z.input<Input>,
  ): Promise<z.output<Output>> {
    return this.client.call(operation, input);
  }

  /** The items of every page. */
  all<Input extends z.ZodObject, Item>(
    operation: Operation<Input, z.ZodType<Page<Item>>, unknown>,
    input: z.input<Input> = {} as z.input<Input>,
  ): Promise<Item[]> {
    return this.client.all(operation, input);
  }

  call(name: string, input: JsonObject = {}): Promise<JsonObject> {
    return this.run(callTool, { name, arguments: input });
  }

  /** The sorted names of the tools on offer, from all sources or from one. */
  async toolNames(slug?: string): Promise<string[]> {
    const tools = await this.all(listTools);
    return tools.flatMap(({ name, source }) => (!slug || source === slug ? [name] : [])).sort();
  }

  async slugs(): Promise<string[]> {
    return (await this.all(listSources)).map(({ slug }) => slug);
  }

  audit(): Promise<AuditRecord[]> {
    return this.all(listAudit, { order: 'oldest' });
  }

  add(slug: string, { mcp, secrets }: Source, { wait, ...rest }: SourceOptions = {}): Promise<SourceDetail> {
    const config = { type: 'mcp' as const, mcp, ...rest };
    return this.run(addSource, { slug, config, secrets, wait }) as Promise<SourceDetail>;
  }

  /** Makes a key, and acts with it. */
  async agent(name: string, options: KeyOptions = {}): Promise<Actor & { keyId: string }> {
    const { id, key } = await this.run(createKey, { agent: name, ...options });
    return Object.assign(new Actor(this.server, key, this.workspace), { keyId: id });
  }

  private get client(): SluiceClient {
    return new SluiceClient({
      url: this.server.url,
      token: this.token,
      workspace: this.workspace,
      async send({ url, ...options }) {
        const { status, headers, text } = await http(url, options);
        return { status, contentType: headers['content-type'] ?? '', text };
      },
    });
  }
}
