import { type ListedSource, type SourceConfig, traitsOf } from '@sluice/contracts';
import { Braces, Folder, Globe, Library, type LucideIcon, SquareTerminal } from 'lucide-react';

/** No slug has an underscore. */
export const ADD_PATH = '/sources/_add';

export const KINDS = {
  remote: { label: 'Remote Server', icon: Globe, purpose: 'An MCP server at a web address.' },
  process: {
    label: 'Local Process',
    icon: SquareTerminal,
    purpose: 'An MCP server that Sluice runs on its own machine.',
  },
  api: { label: 'REST API', icon: Braces, purpose: 'Any HTTP service, with or without an OpenAPI document.' },
  local: {
    label: 'Folder',
    icon: Folder,
    purpose: "Files on Sluice's machine, for agents to read and search.",
  },
  library: {
    label: 'Library',
    icon: Library,
    purpose: 'Markdown files that Sluice hosts, for agents to read and write.',
  },
} satisfies Record<string, { label: string; icon: LucideIcon; purpose: string }>;

/** A source's type, with the two ways to reach an MCP server told apart. */
export type Kind = keyof typeof KINDS;

export function kindOf({ type, look }: ListedSource): Kind {
  return kindOfType(type, !!look?.isProcess);
}

export function kindOfConfig(config: SourceConfig): Kind {
  return kindOfType(config.type, traitsOf(config).isProcess);
}

function kindOfType(type: string, isProcess: boolean): Kind {
  if (type !== 'mcp') return type as Kind;
  return isProcess ? 'process' : 'remote';
}
