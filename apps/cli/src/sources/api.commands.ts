import { resolve } from 'node:path';
import {
  addSource,
  BASIC_SECRET,
  BEARER_SECRET,
  parseInput,
  type Secrets,
  SourceConfig,
} from '@sluice/contracts';
import { type Command, Option } from 'commander';
import { readSecrets } from '../input/secrets.ts';
import { repeated, slug as parseSlug } from '../input/values.ts';
import { withProgress } from '../output/progress.ts';
import { connect } from '../server/connection.ts';
import { assertDistinct, fillValues, invalid, secretIn, splitPair } from './named-values.ts';
import { printAdded } from './print-saved.ts';
import { bearerEnvOption, privateHttpOption, toolTimeoutOption } from './source-options.ts';

interface ApiFlags {
  baseUrl: string;
  openapi?: string;
  testPath?: string;
  renewPath?: string;
  followChanges?: true;
  toolTimeout?: number;
  bearerEnv?: string;
  authScheme?: string;
  basicEnv?: string;
  queryEnv?: string;
  queryParam?: string;
  oauth?: true;
  header?: string[];
  plainHeader?: string[];
  allowPrivateNetworkHttp?: true;
}

const EXAMPLES = `
A --header without a value takes it from a hidden prompt or standard input.

Examples:
  sluice api add github --base-url https://api.github.com --bearer-env GITHUB_TOKEN --test-path /user
  sluice api add shop --base-url https://shop.example.com/v1 --header X-Api-Key --openapi shop.yaml`;

export function addApiCommands(program: Command): void {
  program
    .command('api')
    .description('add HTTP APIs')
    .command('add')
    .description('save an HTTP API as a source, and test it')
    .argument('<name>', "the source's slug", parseSlug)
    .requiredOption('--base-url <url>', 'agents can request any path under it')
    .option('--openapi <file|url>', 'also make a typed tool of each operation in this document')
    .option('--test-path <path>', 'a GET of it must succeed for the test to pass')
    .option('--follow-changes', 'accept new and changed typed tools without review')
    .addOption(toolTimeoutOption())
    .optionsGroup('Credentials:')
    .addOption(bearerEnvOption())
    .option('--auth-scheme <word>', 'put this before the token, in place of Bearer')
    .addOption(
      new Option('--basic-env <variable>', 'sign in with the USER:PASSWORD in this variable').conflicts(
        'bearerEnv',
      ),
    )
    .addOption(
      new Option('--query-env <variable>', 'send the key in this variable as a query parameter').conflicts([
        'bearerEnv',
        'basicEnv',
      ]),
    )
    .option('--query-param <name>', "that parameter's name (default: api_key)")
    .addOption(
      new Option('--oauth', 'let each person sign in').conflicts(['bearerEnv', 'basicEnv', 'queryEnv']),
    )
    .option(
      '--header <name[=value]>',
      'send this header, and keep its value in the vault; repeatable',
      repeated(),
    )
    .option('--plain-header <name=value>', 'send this header, which is no secret; repeatable', repeated())
    .option('--renew-path <path>', 'a POST to it swaps the token for a fresh one')
    .addOption(privateHttpOption())
    .addHelpText('after', EXAMPLES)
    .action(add);
}

async function add(slug: string, flags: ApiFlags, command: Command): Promise<void> {
  const { baseUrl, openapi, testPath, renewPath, authScheme, queryParam, allowPrivateNetworkHttp } = flags;
  const [authType, secrets] = credentialOf(flags);
  if (queryParam !== undefined && authType !== 'query') throw invalid('--query-param goes with --query-env.');
  if (renewPath !== undefined && !(BEARER_SECRET in secrets))
    throw invalid('--renew-path goes with --bearer-env or --query-env.');
  const { client, isLocal } = await connect(command);
  const api = {
    baseUrl,
    authType,
    authScheme,
    queryParam,
    defaultHeaders: await headersOf(flags, authType),
    openapi: openapi && isLocal && !/^https?:\/\//i.test(openapi) ? resolve(openapi) : openapi,
    testEndpoint: testPath === undefined ? undefined : { path: testPath },
    renewEndpoint: renewPath === undefined ? undefined : { path: renewPath },
    allowPrivateNetworkHttp,
  };
  const config = parseInput(SourceConfig, {
    type: 'api',
    api,
    followChanges: flags.followChanges,
    toolTimeoutMs: flags.toolTimeout,
  });
  const source = await withProgress(`Testing ${slug}`, client.call(addSource, { slug, config, secrets }));
  printAdded(command, source);
}

function credentialOf({ bearerEnv, basicEnv, queryEnv, oauth }: ApiFlags): [authType: string, Secrets] {
  const { env } = process;
  if (bearerEnv !== undefined)
    return ['bearer', { [BEARER_SECRET]: secretIn('--bearer-env', bearerEnv, env) }];
  if (basicEnv !== undefined) return ['basic', { [BASIC_SECRET]: secretIn('--basic-env', basicEnv, env) }];
  if (queryEnv !== undefined) return ['query', { [BEARER_SECRET]: secretIn('--query-env', queryEnv, env) }];
  return [oauth ? 'oauth' : 'none', {}];
}

async function headersOf({ header = [], plainHeader = [] }: ApiFlags, authType: string): Promise<object> {
  const [secret, plain] = [header, plainHeader].map((texts) =>
    texts.map((text) => splitPair(text, /=|:\s*/)),
  );
  const names = [...secret!, ...plain!].map(([name]) => name.toLowerCase());
  assertDistinct('--header', names);
  if (names.includes('authorization') && authType !== 'none' && authType !== 'query') {
    throw invalid('The credential sets the Authorization header. Give only one of the two.');
  }
  const values = plain!.map(([name, value]): [string, object] => {
    if (value === undefined) throw invalid(`--plain-header ${name} needs a value: ${name}=VALUE`);
    return [name, { plain: value }];
  });
  return { ...Object.fromEntries(values), ...(await fillValues('--header', secret!, readSecrets)) };
}
