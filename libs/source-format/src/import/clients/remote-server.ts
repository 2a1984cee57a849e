import { type ConfigValue, isJsonObject, type RemoteMcp } from '@sluice/contracts';
import type { z } from 'zod';
import type { ServerEntry } from './server-entry.ts';
import { foldKeys, listOf } from './tables.ts';
import { secretFor, type Variables } from './variables.ts';

type Remote = z.input<typeof RemoteMcp>;

const SETTING_NAME =
  /(^|[-_])(version|client|name|env(ironment)?|mode|region|locale|project|tenant|team|org|workspace|toolsets|read-?only|debug)([-_]id)?$/i;
const LOGIN_WORD = /key|token|secret|pass|auth|cookie|session|sig|cred/i;
/** A few short words or numbers. */
const SETTING_VALUE = /^(?=.{1,40}$)(?!.*[a-z\d]{13})[\w .,/-]+$/i;

export function addressIn({ httpurl, serverurl, url }: ServerEntry): string | undefined {
  return [httpurl, serverurl, url].find(Boolean);
}

export function remoteServer(entry: ServerEntry, isSse: boolean, variables: Variables): Remote {
  const url = variables.expand(addressIn(entry) ?? '');
  const headers = headersOf(entry, variables);
  return {
    transport: isSse ? 'sse' : 'http',
    url,
    headers: /^http:/i.test(url) ? withPlainSettings(headers) : headers,
    ...signInOf(entry, variables),
  };
}

/** Nothing from the vault travels over plain HTTP, so a header that is clearly a setting stays out of it. */
function withPlainSettings(headers: Record<string, string>): Record<string, ConfigValue> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => {
      const isSetting = SETTING_NAME.test(name) && !LOGIN_WORD.test(name) && SETTING_VALUE.test(value);
      return [name, isSetting ? { plain: value } : value];
    }),
  );
}

function headersOf(entry: ServerEntry, variables: Variables): Record<string, string> {
  const { headers = [], httpheaders = [], envhttpheaders = [], bearertoken, bearertokenenvvar } = entry;
  const token = bearertokenenvvar ? secretFor(bearertokenenvvar) : bearertoken;
  const all: [name: string, value: string][] = [
    ...headers,
    ...httpheaders,
    ...envhttpheaders.map(([name, variable]): [string, string] => [name, secretFor(variable)]),
  ];
  if (token) all.push(['Authorization', `Bearer ${token}`]);
  return Object.fromEntries(
    all.flatMap(([name, text]) => {
      const value = variables.expandOptional(text);
      return value === undefined ? [] : [[name, value]];
    }),
  );
}

/** Cursor calls the block `auth`; Claude Code, Codex and Gemini call it `oauth`. */
function signInOf(entry: ServerEntry, variables: Variables): Partial<Remote> {
  const given = [entry.oauth, entry.auth].find(
    (block) =>
      block === true ||
      block === 'oauth' ||
      (isJsonObject(block) && (block === entry.oauth || 'clientid' in foldKeys(block))),
  );
  const block = foldKeys(given);
  if (block.enabled === false || (given === undefined && !entry.scopes)) return {};
  const text = (value: unknown): string | undefined =>
    (typeof value === 'string' && variables.expand(value)) || undefined;
  const scopes =
    entry.scopes ??
    text(block.scopes)?.split(/\s+/) ??
    listOf(block.scopes).filter((scope) => typeof scope === 'string');
  const oauth = {
    authorizationUrl: text(block.authorizationurl),
    tokenUrl: text(block.tokenurl),
    clientSecret: text(block.clientsecret),
    scopes: scopes.length > 0 ? scopes : undefined,
  };
  return {
    authType: 'oauth',
    clientId: text(block.clientid),
    oauth: Object.values(oauth).some(Boolean) ? oauth : undefined,
  };
}
