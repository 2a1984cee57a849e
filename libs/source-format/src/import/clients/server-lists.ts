import { basename, dirname, resolve } from 'node:path';
import { isJsonObject, type JsonObject } from '@sluice/contracts';
import { slugOf } from '../slugs.ts';
import { foldKeys, listOf } from './tables.ts';

/** One server of a client's file, with what the rest of the file says about it. */
export interface ListedServer {
  name: string;
  entry: unknown;
  /** What its relative paths start from. Unknown for a file that came as text. */
  folder: string | undefined;
  /** Set for a server that Claude Code keeps for one project. */
  project?: string;
  switchedOff: boolean;
  /** Tools that the file excludes for all its servers. */
  excludedTools: string[];
  /** VS Code's prompts. */
  inputs: Map<unknown, JsonObject>;
  /** Gemini expands `$VAR` everywhere, and means SSE by `url`. */
  isGemini: boolean;
}

const WRAPPERS = ['mcpservers', 'servers', 'contextservers'];
const SERVER_KEYS = ['command', 'url', 'httpurl', 'serverurl'];
const GEMINI_KEYS = ['httpurl', 'trust', 'includetools', 'excludetools'];
/** A client's own folder inside a project, such as `.cursor`. */
const CLIENT_FOLDER = /^\.(cursor|vscode|gemini|zed|windsurf|roo|kiro|(claude|codex)(-plugin)?)$/;

/** Finds the servers by the document's shape alone. Undefined if it is no client's config. */
export function listServers(document: unknown, file?: string): ListedServer[] | undefined {
  const root = foldKeys(document);
  const parent = file && dirname(resolve(file));
  const folder = parent && CLIENT_FOLDER.test(basename(parent)) ? dirname(parent) : parent;
  const devContainer = foldKeys(foldKeys(root.customizations).vscode);
  // VS Code's settings, its workspace files and dev containers hold the block under `mcp`.
  const blocks = [root, foldKeys(root.settings), devContainer].flatMap((scope) => [
    scope,
    foldKeys(scope.mcp),
    { servers: scope['mcp.servers'], inputs: scope['mcp.inputs'] },
  ]);
  const projects = Object.entries(isJsonObject(root.projects) ? root.projects : {});
  const lists = [
    ...blocks.map((block) => serversOf(block, folder)),
    ...projects.map(([path, block]) =>
      serversOf(foldKeys(block), path)?.map((server) => ({ ...server, project: basename(path) })),
    ),
  ].filter((list) => list !== undefined);
  if (lists.length > 0) return lists.flat().filter(isFirstOfItsKind());
  // A Claude Code plugin may leave the wrapper out.
  const isBare =
    isJsonObject(document) && Object.values(document).some((entry) => hasAny(entry, SERVER_KEYS, true));
  return isBare ? serversOf({ servers: document }, folder) : undefined;
}

/** Claude Code repeats a server for each project that uses it. A remote one is the same in all of them. */
function isFirstOfItsKind(): (server: ListedServer) => boolean {
  const seen = new Set<string>();
  return ({ name, entry, folder, switchedOff }) => {
    const key = JSON.stringify(
      [name, entry, switchedOff, hasAny(entry, ['command']) && folder],
      (_key, value: unknown) => (typeof value === 'bigint' ? String(value) : value),
    );
    return !seen.has(key) && Boolean(seen.add(key));
  };
}

function serversOf(block: JsonObject, folder: string | undefined): ListedServer[] | undefined {
  const lists = WRAPPERS.map((key) => block[key]).filter((list) => typeof list === 'object' && list !== null);
  if (lists.length === 0) return undefined;
  const entries = lists.flatMap(entriesOf).filter(([name]) => !/^(\$schema$|\/\/|[_$]comment)/i.test(name));
  const mcp = foldKeys(block.mcp);
  const only = mcp.allowed ?? block.allowmcpservers;
  const allowed = Array.isArray(only) ? new Set(only) : undefined;
  const off = new Set(
    [mcp.excluded, block.excludemcpservers, block.disabledmcpservers].flat().map(looseName),
  );
  const shared = {
    folder,
    excludedTools: [block.excludetools, foldKeys(block.tools).exclude]
      .flatMap(listOf)
      .filter((name) => typeof name === 'string'),
    inputs: new Map(
      listOf(block.inputs)
        .map(foldKeys)
        .map((input) => [input.id, input]),
    ),
    isGemini: entries.some(([, entry]) => hasAny(entry, GEMINI_KEYS)),
  };
  return entries.map(([name, entry]) => ({
    ...shared,
    name,
    entry,
    switchedOff: off.has(looseName(name)) || allowed?.has(name) === false,
  }));
}

/** A server that is meant to be off stays off, however its name was typed. */
function looseName(name: unknown): unknown {
  return typeof name === 'string' ? slugOf(name.trim()) : name;
}

function entriesOf(list: object): [name: string, entry: unknown][] {
  if (!Array.isArray(list)) return Object.entries(list);
  return list.map((entry: unknown, at) => {
    const { name, id } = foldKeys(entry);
    return [[name, id].find((text) => typeof text === 'string') ?? `server ${at + 1}`, entry];
  });
}

/** `asServer` leaves out look-alikes, such as the `repository.url` of a package.json. */
function hasAny(entry: unknown, keys: string[], asServer: boolean = false): boolean {
  const folded = foldKeys(entry);
  const isOther = asServer && (folded.type === 'git' || 'name' in folded || 'email' in folded);
  return !isOther && keys.some((key) => key in folded);
}
