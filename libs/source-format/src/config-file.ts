import { type ConnectionStatus, type FileNote, type JsonObject, SourceConfig } from '@sluice/contracts';
import { getNodeValue } from 'jsonc-parser';
import * as z from 'zod';
import { entriesOf, JsonFile } from './json/json-file.ts';
import { type Habits, LenientReader } from './json/lenient-reader.ts';
import { rewrite, writeNew } from './json/rewrite.ts';

export const CONFIG_FILE = 'config.json';

/** What `config.json` decides. */
export interface SourceSettings {
  config: SourceConfig;
  enabled: boolean;
}

export interface ConfigReading extends SourceSettings {
  /** Sluice wrote it for a source that nobody had trusted. */
  awaitsReview: boolean;
  warnings: FileNote[];
}

/** What Sluice reports in the file. */
interface Report {
  awaitsReview: boolean;
  connectionStatus?: ConnectionStatus;
  connectionError?: string;
}

const REPORTED = ['awaitsReview', 'isAuthenticated', 'connectionStatus', 'connectionError'];
const BESIDE_CONFIG = { enabled: z.boolean().default(true), awaitsReview: z.boolean().default(false) };
const [first, ...others] = SourceConfig.options.map((kind: z.ZodObject) => kind.extend(BESIDE_CONFIG));
const ConfigFile = z.discriminatedUnion('type', [first!, ...others]);

const HABITS: Habits = {
  optionOf(discriminator, given, keys) {
    if (discriminator !== 'transport') return given;
    if (given === undefined) return keys.includes('command') && !keys.includes('url') ? 'stdio' : 'http';
    return given === 'streamablehttp' ? 'http' : given;
  },
  unused: ['id', 'slug', 'authType'],
};

/** Throws `FileError`. The config still holds whatever secrets were typed into the file. */
export function readConfig(text: string, name: string = CONFIG_FILE): ConfigReading {
  const file = new JsonFile(text, name);
  const { enabled, awaitsReview, ...config } = new LenientReader(file, HABITS).parse(ConfigFile);
  const disabled = new Map(entriesOf(file.root)).get('disabled');
  if (disabled?.value) file.warnAt(disabled, '"disabled" has no effect. Write "enabled": false.');
  return { config, enabled, awaitsReview, warnings: file.warnings } as ConfigReading;
}

/** The text of `config.json`. Given the `present` text, it changes only what differs. */
export function writeConfig(settings: SourceSettings, report: Report, present?: string): string {
  const wanted = { ...fieldsOf(settings), ...reportedFieldsOf(report) };
  if (present === undefined) return writeNew(wanted);
  const reported = entriesOf(new JsonFile(present, CONFIG_FILE).root)
    .filter(([key]) => REPORTED.includes(key))
    .map(([key, node]): [string, unknown] => [key, getNodeValue(node)]);
  return rewrite(present, { ...fieldsOf(readConfig(present)), ...Object.fromEntries(reported) }, wanted);
}

function fieldsOf({ config: { type, ...rest }, enabled }: SourceSettings): JsonObject {
  return { type, enabled, ...rest };
}

function reportedFieldsOf({ awaitsReview, connectionStatus, connectionError }: Report): JsonObject {
  return {
    awaitsReview: awaitsReview || undefined,
    isAuthenticated: connectionStatus && connectionStatus === 'connected',
    connectionStatus,
    connectionError,
  };
}
