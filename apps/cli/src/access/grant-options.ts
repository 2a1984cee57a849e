import { type GrantView, listTools, type Role, ROLES, type SluiceClient } from '@sluice/contracts';
import { Option } from 'commander';
import { repeated, slug } from '../input/values.ts';
import { warn } from '../output/print.ts';

export interface GrantFlags {
  role?: Role;
  source?: string[];
  path?: string;
  tool?: string[];
}

export function roleOption(description: string): Option {
  return new Option('--role <role>', description).choices(ROLES);
}

export function sourceOption(): Option {
  return new Option('--source <slug>', 'only this source; repeatable (default: all)').argParser(
    repeated(slug),
  );
}

export function pathOption(): Option {
  return new Option('--path <prefix>', 'only paths under this prefix, and so no MCP source');
}

export function toolOption(): Option {
  return new Option('--tool <name>', 'only this tool; repeatable').argParser(repeated());
}

export function grantsFrom({
  role,
  source: sources,
  path,
  tool: tools,
}: GrantFlags & { role: Role }): GrantView[] {
  return [...new Set(sources ?? [null])].map((source) => ({ source, role, path, tools }));
}

/** Warns of the flags that were accepted, yet cover nothing. */
export async function warnOfEmptyScope(
  client: SluiceClient,
  { path, source: sources, tool: tools }: GrantFlags,
): Promise<void> {
  if (path !== undefined && !sources) warn('A grant with a path prefix gives no access to any MCP source.');
  if (!tools) return;
  const offered = (await client.all(listTools, {})).filter(({ source }) => sources?.includes(source) ?? true);
  const names = new Set(offered.flatMap(({ name, definition }) => [name, definition.name]));
  const unknown = tools.filter((tool) => !names.has(tool));
  if (unknown.length > 0) warn(`No such tool is on offer now: ${unknown.join(', ')}. See: sluice tools`);
}
