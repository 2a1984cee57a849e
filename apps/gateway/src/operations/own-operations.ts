import { Injectable } from '@nestjs/common';
import {
  addSource,
  explain,
  type InputOf,
  type Invocation,
  listSources,
  listSourceTools,
  listTools,
  type Operation,
  type OutputOf,
  type Page,
  pageOf,
  readGuide,
  showIcon,
  showSourceTool,
  signInToSource,
  testSource,
  type ToolView,
  whoami,
} from '@sluice/contracts';
import { listedNameOf } from '../catalog/catalog.ts';
import { Catalogs } from '../catalog/catalogs.ts';
import { PublicAddress } from '../http/public-address.ts';
import { Explanations } from '../permissions/explanations.ts';
import { SourceOperations } from '../sources/source-operations.ts';
import { SourceTools } from '../sources/source-tools.ts';

type Handler<Op extends Operation> = (invocation: InputOf<Op>) => Promise<OutputOf<Op>>;

/** The operations that the gateway answers itself, since they rest on its permission decision. */
@Injectable()
export class OwnOperations {
  private readonly handlers = new Map<Operation, (invocation: never) => Promise<unknown>>();

  constructor(
    private readonly catalogs: Catalogs,
    private readonly address: PublicAddress,
    explanations: Explanations,
    sources: SourceOperations,
    tools: SourceTools,
  ) {
    this.handle(explain, (invocation) => explanations.explain(invocation));
    this.handle(whoami, (invocation) => this.whoami(invocation));
    this.handle(listSources, (invocation) => sources.list(invocation));
    this.handle(addSource, (invocation) => sources.add(invocation));
    this.handle(testSource, (invocation) => sources.test(invocation));
    this.handle(readGuide, (invocation) => sources.guide(invocation));
    this.handle(showIcon, (invocation) => sources.icon(invocation));
    this.handle(signInToSource, (invocation) => sources.signIn(invocation));
    this.handle(listSourceTools, (invocation) => tools.list(invocation));
    this.handle(showSourceTool, (invocation) => tools.show(invocation));
    this.handle(listTools, (invocation) => this.listTools(invocation));
  }

  run(operation: Operation, invocation: InputOf<Operation>): Promise<unknown> {
    return this.handlers.get(operation)!(invocation as never);
  }

  handle<Op extends Operation>(operation: Op, handler: Handler<Op>): void {
    this.handlers.set(operation, handler);
  }

  private async whoami({
    caller: { workspace, person, agent, profile, workspaces = [] },
  }: Invocation<unknown>): Promise<OutputOf<typeof whoami>> {
    return {
      workspace,
      person: person.name,
      agent: agent?.name ?? null,
      role: agent ? null : person.role,
      workspaces,
      profile,
      mcpUrl: this.address.mcpUrl,
    };
  }

  private async listTools({ caller, input }: InputOf<typeof listTools>): Promise<Page<ToolView>> {
    const catalog = await this.catalogs.of(caller.workspace);
    const tools = catalog.list(caller, 'tools', input.source).map((tool) => ({
      name: listedNameOf(tool),
      source: tool.source.entry.slug,
      class: tool.class,
      verdict: tool.verdict as ToolView['verdict'],
      definition: tool.item.definition,
    }));
    return pageOf(tools, ({ name, source }) => `${name} ${source}`, input);
  }
}
