import { isJsonObject, SluiceError } from '@sluice/contracts';
import * as z from 'zod';
import { fold } from '../../json/spelling.ts';
import { foldKeys } from './tables.ts';

const Text = z.union([z.string(), z.number(), z.bigint(), z.boolean()], 'Give text').transform(String);
const Texts = z
  .record(z.string(), Text.nullable(), 'Give names with their values')
  .transform((values) =>
    Object.entries(values).flatMap(([name, value]): [string, string][] =>
      value === null ? [] : [[name, value]],
    ),
  );
const Names = z.union([z.array(z.string()), z.string().transform((name) => [name])], 'Give a list of names');
const Flag = z.union(
  [z.boolean(), z.stringbool(), z.literal([0, 1]).transform(Boolean)],
  'Give true or false',
);
const Amount = Text.transform(Number).pipe(z.number('Give a number'));

/** The keys of all clients at once, as `foldKeys` spells them. No two clients give one key two meanings. */
const ServerEntry = z
  .object({
    type: z.string(),
    transport: z.string(),
    transporttype: z.string(),
    description: z.string(),
    enabled: Flag,
    disabled: Flag,

    command: z.union([z.string(), z.array(Text)], 'Give the program as text'),
    args: z.union([z.array(Text), z.string()], 'Give a list of texts'),
    env: Texts,
    envvars: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])),
    cwd: z.string(),

    url: z.string().trim(),
    httpurl: z.string().trim(),
    serverurl: z.string().trim(),
    headers: Texts,
    httpheaders: Texts,
    envhttpheaders: Texts,
    bearertoken: z.string(),
    bearertokenenvvar: z.string(),
    oauth: z.unknown(),
    auth: z.unknown(),
    scopes: Names,

    includetools: Names,
    enabledtools: Names,
    tools: z.unknown(),
    excludetools: Names,
    disabledtools: Names,

    timeout: Amount,
    tooltimeoutsec: Amount,
    startuptimeoutsec: Amount,
    startuptimeoutms: Amount,
  })
  .partial();
export type ServerEntry = z.output<typeof ServerEntry>;

const NO_MEANING = new Set(['name', 'id', 'source', 'settings', 'gallery', 'version']);
const APPROVALS = /^(trust|autoapproved?|alwaysallow|defaulttoolsapprovalmode)$/;
const WHY_UNUSED: Record<string, string> = {
  envfile: 'Sluice reads no other file. Add its variables with: sluice mcp update NAME --env KEY',
  headershelper: 'Sluice runs no program for headers. Add them with: sluice mcp update NAME --header NAME',
};

/** Reads one server in any client's spelling. Its notes name what Sluice leaves out. */
export function parseEntry(raw: unknown): { entry: ServerEntry; notes: string[] } {
  if (!isJsonObject(raw)) throw unusable('It is not an object with a command or an address.');
  const { command, transport, ...rest } = foldKeys(raw);
  const { path, ...launch } = foldKeys(command);
  const flat = {
    ...rest,
    // Zed's older form.
    ...(isJsonObject(command) ? { ...launch, command: path } : { command }),
    ...(isJsonObject(transport) ? foldKeys(transport) : { transport }),
  };
  const spelling = new Map(Object.keys(raw).map((key) => [fold(key), key]));
  const parsed = ServerEntry.safeParse(Object.fromEntries(Object.entries(flat).filter(saysSomething)));
  if (!parsed.success) {
    const {
      path: [key, ...below],
      message,
    } = parsed.error.issues[0]!;
    throw unusable(`${[spelling.get(String(key)) ?? key, ...below].join('.')}: ${message}.`);
  }
  const notes = Object.entries(rest)
    .filter(([key, value]) => !Object.hasOwn(ServerEntry.shape, key) && !NO_MEANING.has(key) && isSet(value))
    .map(([key]) => `"${spelling.get(key)}" is left out. ${whyUnused(key)}`.trim());
  return { entry: parsed.data, notes };
}

export function unusable(reason: string): SluiceError {
  return new SluiceError('invalid_input', reason);
}

/** Generators write an empty text or list for what is absent. But an empty list of tools means none. */
function saysSomething([key, value]: [string, unknown]): boolean {
  return key.endsWith('tools') || (value !== '' && !(Array.isArray(value) && value.length === 0));
}

function isSet(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value);
}

function whyUnused(key: string): string {
  if (APPROVALS.test(key)) return "Another client's approvals do not count here.";
  return Object.hasOwn(WHY_UNUSED, key) ? WHY_UNUSED[key]! : '';
}
