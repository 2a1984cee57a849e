import { resolve } from 'node:path';
import {
  BEARER_SECRET,
  type LocalMcp,
  parseInput,
  type RemoteMcp,
  type SourceConfig,
  type SourceDraft,
  updateSource,
} from '@sluice/contracts';
import {
  assertDistinct,
  assertKnown,
  fillValues,
  invalid,
  type Pair,
  secretIn,
  splitPair,
  without,
} from './named-values.ts';
import { isElsewhere } from './runner-option.ts';

export interface McpFlags {
  url?: string;
  bearerEnv?: string;
  header?: string[];
  allowPrivateNetworkHttp?: boolean;
  env?: string[];
  cwd?: string;
  runner?: string;
  unset?: string[];
  shared?: boolean;
  followChanges?: boolean;
  loading?: SourceConfig['loading'];
  startupTimeout?: number;
  toolTimeout?: number;
}

export interface Surroundings {
  env: NodeJS.ProcessEnv;
  /** Undefined when the server is on another machine, where this one's folders mean nothing. */
  cwd: string | undefined;
  readSecrets: (labels: string[]) => Promise<string[]>;
}

const REMOTE_FLAGS = {
  bearerEnv: '--bearer-env',
  header: '--header',
  allowPrivateNetworkHttp: '--allow-private-network-http',
};
const LOCAL_FLAGS = { env: '--env', cwd: '--cwd', runner: '--runner' };

/** Turns the flags of `mcp add` or `mcp update` and the words after `--` into a source, new or made from `current`. */
export async function mcpRequest(
  slug: string,
  commandLine: string[],
  flags: McpFlags,
  surroundings: Surroundings,
  current?: SourceConfig,
): Promise<SourceDraft> {
  const [hasUrl, hasCommand] = [flags.url !== undefined, commandLine.length > 0];
  if (hasUrl === hasCommand && (hasUrl || !current)) {
    throw invalid('Give either --url URL for a remote server, or -- COMMAND [ARG…] for a local one.');
  }
  if (current && current.type !== 'mcp') throw invalid(`"${slug}" is not an MCP server.`);
  const before = current?.mcp;
  const isRemote = hasUrl || (!hasCommand && before?.transport !== 'stdio');
  const misplaced = Object.entries(isRemote ? LOCAL_FLAGS : REMOTE_FLAGS).find(([key]) => key in flags);
  if (misplaced) {
    const kind = isRemote ? 'a local command, not for --url' : 'a server with --url, not for a local command';
    throw invalid(`${misplaced[1]} is for ${kind}.`);
  }
  const secrets =
    flags.bearerEnv === undefined
      ? {}
      : { [BEARER_SECRET]: secretIn('--bearer-env', flags.bearerEnv, surroundings.env) };
  const mcp = isRemote
    ? await remote(flags, surroundings, before?.transport === 'stdio' ? undefined : before)
    : await local(commandLine, flags, surroundings, before?.transport === 'stdio' ? before : undefined);
  const config = {
    ...current,
    type: 'mcp',
    mcp,
    shared: flags.shared ?? current?.shared,
    followChanges: flags.followChanges ?? current?.followChanges,
    loading: flags.loading ?? current?.loading,
    startupTimeoutMs: flags.startupTimeout ?? current?.startupTimeoutMs,
    toolTimeoutMs: flags.toolTimeout ?? current?.toolTimeoutMs,
  };
  return parseInput(updateSource.input, { slug, config, secrets });
}

async function remote(flags: McpFlags, surroundings: Surroundings, before?: RemoteMcp): Promise<object> {
  const { url = before?.url, bearerEnv, header = [], unset = [] } = flags;
  if (!/^https?:$/.test(URL.parse(url ?? '')?.protocol ?? '')) {
    throw invalid('--url must be a full http:// or https:// address, such as https://example.com/mcp.');
  }
  // "Name: value" is how curl and other clients take a header.
  const pairs = header.map((text) => splitPair(text, /=|:\s*/));
  const names = pairs.map(([name]) => name.toLowerCase());
  assertDistinct('--header', names);
  if (bearerEnv !== undefined && names.includes('authorization')) {
    throw invalid('--bearer-env sets the Authorization header. Give only one of the two.');
  }
  const gone = unset.map((name) => name.toLowerCase());
  const had = Object.keys(before?.headers ?? {}).map((name) => name.toLowerCase());
  const hadBearer = before?.authType === 'bearer';
  assertKnown(gone, hadBearer ? [...had, 'authorization'] : had);
  gone.push(...names, ...(bearerEnv ? ['authorization'] : []));
  const kept = without(before?.headers, (name) => gone.includes(name.toLowerCase()));
  return {
    transport: before?.transport ?? 'http',
    url,
    authType: bearerEnv || (hadBearer && !gone.includes('authorization')) ? 'bearer' : 'none',
    headers: { ...kept, ...(await fillValues('--header', pairs, surroundings.readSecrets)) },
    allowPrivateNetworkHttp: flags.allowPrivateNetworkHttp ?? before?.allowPrivateNetworkHttp,
  };
}

async function local(
  commandLine: string[],
  flags: McpFlags,
  surroundings: Surroundings,
  before?: LocalMcp,
): Promise<object> {
  const { env: given = [], unset = [] } = flags;
  const pairs = given.map((text): Pair => {
    const [name, value] = splitPair(text, /=/);
    return [name, value ?? (surroundings.env[name] || undefined)];
  });
  assertDistinct(
    '--env',
    pairs.map(([name]) => name),
  );
  assertKnown(unset, Object.keys(before?.env ?? {}));
  const stays = before && commandLine.length === 0;
  const [command, ...args] = stays ? [before.command, ...before.args] : commandLine;
  const runner = flags.runner ?? before?.runner;
  const base = isElsewhere(runner) ? undefined : surroundings.cwd;
  const here = base === undefined ? flags.cwd : resolve(base, flags.cwd ?? '.');
  const cwd = stays && flags.cwd === undefined ? before.cwd : here;
  const kept = without(before?.env, (name) => unset.includes(name));
  return {
    transport: 'stdio',
    command,
    args,
    env: { ...kept, ...(await fillValues('--env', pairs, surroundings.readSecrets)) },
    cwd,
    runner,
  };
}
