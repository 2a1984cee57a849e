import { NOT_IN_ONLY_TOOLS, type Rules, type ToolClass, type ToolRoute } from '@sluice/contracts';
import { EndpointRules } from './endpoint-rules.ts';
import { exposedNames } from './exposed-names.ts';
import { ToolPatterns } from './tool-patterns.ts';
import {
  type NamedTool,
  readingVerbOf,
  readTools,
  type SourceNames,
  type ToolReading,
} from './tool-reading.ts';

export interface RuledSource extends SourceNames {
  /** Whether labels alone can class a tool. A remote server can claim anything, at any time. */
  labelsTrusted: boolean;
  type?: string;
  basePath?: string | undefined;
}

/** A tool's class and where that comes from. It holds for every caller. */
export interface Ruling {
  class: ToolClass;
  /** The pattern that gave it its class. Without one, its labels did, or nothing did. */
  allowedBy?: string | undefined;
  /** The pattern that hides it from everyone. */
  blockedBy?: string | undefined;
}

interface RuledTool {
  reading: ToolReading;
  ruling: Ruling;
  /** Every pattern that matches it, also those that another overrules. */
  matches: string[];
}

/** Applies a source's rules to all of its tools, in their order. */
export function ruleTools(
  source: RuledSource,
  rules: Rules,
  tools: readonly (NamedTool & { route?: ToolRoute })[],
): RuledTool[] {
  const endpoints = source.type === 'api' ? new EndpointRules(rules, [], source.basePath) : undefined;
  const allowing = new ToolPatterns(rules.allowedMcpPatterns ?? [], 'allow', source.slug);
  const blocking = new ToolPatterns(rules.blockedTools ?? [], 'block', source.slug);
  const only = rules.onlyTools && new ToolPatterns(rules.onlyTools, 'allow', source.slug);
  const exposed =
    rules.blockedTools &&
    exposedNames(
      source.slug,
      tools.map(({ name }) => name),
    );
  return readTools(source, tools).map((reading, at) => {
    const blocks = blocking.matching(reading);
    if (exposed) blocks.push(...blocking.naming(exposed[at]!));
    if (only?.matching(reading).length === 0) blocks.push(NOT_IN_ONLY_TOOLS);
    if (endpoints) {
      // No name allows anything on an API. Each call is classed again, by its own method and path.
      const { route } = tools[at]!;
      const byRoute: Ruling = route
        ? endpoints.rule(route.method, route.path.split('?', 1)[0]!)
        : { class: 'read' };
      return { reading, ruling: { ...byRoute, blockedBy: blocks[0] ?? byRoute.blockedBy }, matches: blocks };
    }
    const allows = allowing.matching(reading);
    const byLabels = classByLabels(tools[at]!, source.labelsTrusted);
    const allowedBy = byLabels === 'read' ? undefined : allows[0];
    const toolClass = allowedBy === undefined ? byLabels : classWhenAllowed(reading);
    const ruling = { class: toolClass, allowedBy, blockedBy: blocks[0] };
    return { reading, ruling, matches: [...allows, ...blocks] };
  });
}

function classByLabels({ annotations }: NamedTool, labelsTrusted: boolean): ToolClass {
  if (!labelsTrusted || annotations?.openWorldHint !== false) return 'action';
  return annotations.readOnlyHint === true ? 'read' : 'edit';
}

function classWhenAllowed(tool: ToolReading): ToolClass {
  return tool.label === 'reads' || readingVerbOf(tool) ? 'read' : 'allowed';
}
