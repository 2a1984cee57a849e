import * as z from 'zod';
import { DEFAULT_RUNNER, machineOf, RunnerName } from '../../replicas/runners.ts';
import { AddressWithBlanks } from '../blanks.ts';
import {
  BEARER_SECRET,
  type ConfigValue,
  HeaderValues,
  NulFreeText,
  OAuthSettings,
  SecretHeaderNames,
  secretOrPlain,
} from '../config-values.ts';
import { referenceTo, secretHeaders } from '../secret-references.ts';
import { remoteTraits } from './remote.ts';
import { type Fact, factsNamed, factsOf, type Traits } from './traits.ts';

const VariableName = z.string().regex(/^[A-Za-z_][\w.-]{0,150}$/, 'Not a valid variable name');

export const RemoteMcp = z.strictObject({
  transport: z.enum(['http', 'sse']).default('http').describe('A hint: Sluice falls back to the other.'),
  url: AddressWithBlanks,
  authType: z.enum(['none', 'bearer', 'oauth']).default('none'),
  headers: HeaderValues.default({}),
  headerNames: SecretHeaderNames.optional(),
  clientId: z.string().optional().describe('An OAuth client that is registered already.'),
  oauth: OAuthSettings.optional(),
  allowPrivateNetworkHttp: z.boolean().default(false),
});
export type RemoteMcp = z.output<typeof RemoteMcp>;

export const LocalMcp = z.strictObject({
  transport: z.literal('stdio'),
  command: NulFreeText.min(1),
  args: z.array(NulFreeText).default([]),
  env: z.record(VariableName, secretOrPlain(NulFreeText)).default({}),
  cwd: NulFreeText.min(1).optional(),
  runner: RunnerName,
});
export type LocalMcp = z.output<typeof LocalMcp>;

export const McpBlock = z.discriminatedUnion('transport', [RemoteMcp, LocalMcp]);

/** The headers of every request, with their secrets as references. A later one replaces an earlier. */
export function mcpHeadersOf({ headers, headerNames, authType }: RemoteMcp): Record<string, ConfigValue> {
  return {
    ...secretHeaders(headerNames),
    ...headers,
    ...(authType === 'bearer' && { Authorization: `Bearer ${referenceTo(BEARER_SECRET)}` }),
  };
}

export function mcpTraits(mcp: RemoteMcp | LocalMcp): Traits {
  if (mcp.transport !== 'stdio') {
    return remoteTraits(mcp, mcp.url, {
      usesOAuth: mcp.authType === 'oauth',
      places: factsNamed('Header', mcpHeadersOf(mcp)),
      facts: factsOf({ 'OAuth client': mcp.clientId }),
    });
  }
  const places = [
    ...mcp.args.map((argument, index): Fact => [`Argument ${index + 1}`, argument]),
    ...factsNamed('Variable', mcp.env),
  ];
  const { runner = DEFAULT_RUNNER } = mcp;
  return {
    block: mcp,
    destination: JSON.stringify([mcp.command, mcp.args, mcp.cwd ?? null, runner]),
    isProcess: true,
    runner,
    usesOAuth: false,
    places,
    effect: `This command will run on ${machineOf(runner)}, with all the access that Sluice's user has there.`,
    facts: [['Command', mcp.command], ...places, ...factsOf({ Folder: mcp.cwd, Runner: mcp.runner })],
  };
}
