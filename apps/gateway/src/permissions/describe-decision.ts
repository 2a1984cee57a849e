import {
  type Caller,
  type CatalogEntry,
  type Explanation,
  NOT_IN_ONLY_TOOLS,
  type Verdict,
} from '@sluice/contracts';
import { type Decided, listedNameOf } from '../catalog/catalog.ts';
import type { Item } from '../catalog/offer.ts';

const OUTCOMES: Record<Verdict, string> = {
  run: 'runs',
  ask: 'asks a person',
  hide: 'is hidden and refused',
};

/** A decision in words, for a person. */
export function describeDecision(agent: Caller, decided: Decided): Explanation {
  const { source, verdict, rule } = decided;
  return {
    agent: agent.agent!.name,
    tool: listedNameOf(decided),
    source: source.entry.slug,
    class: decided.class,
    verdict,
    role: rule.kind === 'role' ? rule.grant.role : null,
    rule: describeRule(agent, decided),
    classRule: describeClassOf(decided),
  };
}

export function describeClassOf(decided: Decided): string {
  const { source, item } = decided;
  return source.offer.endpoints ? describeEndpointClass(decided) : describeClass(source.entry, item);
}

function describeRule(
  { person, agent }: Caller,
  { source, class: toolClass, verdict, rule, request, library }: Decided,
): string {
  const { slug } = source.entry;
  if (rule.kind === 'block' && rule.pattern === NOT_IN_ONLY_TOOLS)
    return `It is not in onlyTools of ${slug}.`;
  const blocks = source.offer.endpoints ? 'the rules' : 'blockedTools';
  if (rule.kind === 'block') return `The pattern "${rule.pattern}" in ${blocks} of ${slug} blocks it.`;
  if (rule.kind === 'disabled') return `The source ${slug} is disabled.`;
  if (rule.kind === 'untrusted') return `The source ${slug} waits for an admin to trust it.`;
  const holder = [`The owner ${person.name}`, `The agent ${agent!.name}`, "The key's scope"][rule.layer];
  if (rule.kind === 'no_grant')
    return `${holder} has no grant that covers this ${(request ?? library) ? 'path' : 'tool'} of ${slug}.`;
  const { role, sourceId, tools, path } = rule.grant;
  const scope = `${tools ? 'listed tools of ' : ''}${sourceId === null ? 'all sources' : slug}${path ? ` under ${path}` : ''}`;
  return `${holder} is ${role} on ${scope}, and for that role the class ${toolClass} ${OUTCOMES[verdict]}.`;
}

function describeEndpointClass({
  class: toolClass,
  item,
  request,
  allowedBy = item.allowedBy,
}: Decided): string {
  if (!request && !item.route) return 'Each call is classed by its method and path. Give both to see how.';
  if (toolClass === 'read') return 'GET and HEAD are reads.';
  return toolClass === 'allowed'
    ? `The rule "${allowedBy}" in allowedApiEndpoints allows it.`
    : 'No rule in allowedApiEndpoints allows it.';
}

function describeClass({ type, labelsTrusted }: CatalogEntry, { class: toolClass, allowedBy }: Item): string {
  if (allowedBy !== undefined) {
    const nature = toolClass === 'read' ? 'its label or verb says' : 'neither its label nor its verb shows';
    return `The pattern "${allowedBy}" in allowedMcpPatterns allows it, and ${nature} that it only reads.`;
  }
  if (type === 'library') return toolClass === 'read' ? 'It reads a library.' : 'It writes to a library.';
  if (type === 'local') return 'It reads a folder.';
  if (toolClass === 'read') return 'A local process labels it readOnlyHint: true and openWorldHint: false.';
  if (toolClass === 'edit') return 'A local process labels it openWorldHint: false, but not read-only.';
  return labelsTrusted
    ? 'No pattern allows it, and it is not labelled openWorldHint: false.'
    : "No pattern allows it, and a remote server's labels alone do not count.";
}
