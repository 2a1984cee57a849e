import * as z from 'zod';
import { SluiceError } from '../core/errors.ts';
import { Slug } from '../core/names.ts';
import { parseInput } from '../core/parse-input.ts';
import type { Secrets } from './secret-references.ts';
import { LocalMcp, RemoteMcp } from './kinds/mcp.ts';
import { SourceConfig } from './source-config.ts';
import { SecretValues, Wait } from './source-inputs.ts';

const Values = z.object({}).catchall(z.string());

/** A server as MCP clients' own config files give it, which is the form that models know. */
export const ShortSource = z.object({
  slug: z.string().describe('Lower case, such as "github"'),
  url: z.string().optional(),
  headers: Values.optional().describe('Such as {"Authorization":"Bearer ${secret:TOKEN}"}'),
  command: z.string().optional().describe('The program alone, such as "npx"'),
  args: z.array(z.string()).optional(),
  env: Values.optional().describe('Such as {"API_KEY":"${secret:API_KEY}"}'),
  baseUrl: z.string().optional().describe('Of a REST API'),
  openapi: z.string().optional().describe('URL of its OpenAPI document'),
  folder: z.string().optional().describe('Such as "~/Downloads"'),
});

export const NewSource = z.strictObject({
  ...ShortSource.shape,
  slug: Slug,
  headers: RemoteMcp.shape.headers.unwrap().optional(),
  env: LocalMcp.shape.env.unwrap().optional(),
  cwd: z.string().optional(),
  config: SourceConfig.optional().describe(
    'Every setting, in place of url or command and what goes with them.',
  ),
  secrets: SecretValues.default({}).describe(
    'Admins only: values for ${secret:NAME}. The bearer token is "token".',
  ),
  wait: Wait,
});

export interface SourceDraft {
  slug: string;
  config: SourceConfig;
  secrets: Secrets;
  wait: boolean;
}

const FORMS = {
  url: ['headers'],
  command: ['args', 'env', 'cwd'],
  baseUrl: ['headers', 'openapi'],
  folder: [],
  config: [],
};

/** Brings either form of `add_source`'s input into the full one. */
export function draftOf({ slug, secrets, wait, ...given }: z.output<typeof NewSource>): SourceDraft {
  const [form, ...others] = Object.entries(FORMS).filter(([field]) => field in given);
  if (!form || others.length > 0) {
    throw new SluiceError(
      'invalid_input',
      'Give either url, for a remote server, command, for a local one, baseUrl, for an API, or folder.',
    );
  }
  const [field, companions]: [string, string[]] = form;
  const stray = Object.keys(given).find((name) => name !== field && !companions.includes(name));
  if (stray) throw new SluiceError('invalid_input', `${stray}: It does not go with ${field}.`);
  if (given.config) return { slug, config: given.config, secrets, wait };

  if (field === 'baseUrl') {
    const api = {
      baseUrl: given.baseUrl,
      defaultHeaders: given.headers,
      ...(given.openapi && { openapi: given.openapi }),
    };
    return { slug, config: parseInput(SourceConfig, { type: 'api', api }), secrets, wait };
  }
  if (field === 'folder') {
    const config = parseInput(SourceConfig, { type: 'local', local: { path: given.folder } });
    return { slug, config, secrets, wait };
  }

  if (/^[\w.-]+\s/.test(given.command ?? '')) {
    throw new SluiceError('invalid_input', 'command: Give the program alone, and each further word in args.');
  }
  const mcp =
    field === 'url' ? parseInput(RemoteMcp, given) : parseInput(LocalMcp, { transport: 'stdio', ...given });
  return { slug, config: SourceConfig.parse({ type: 'mcp', mcp }), secrets, wait };
}
