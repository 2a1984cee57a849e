import { exactPattern, isJsonObject, type Rules } from '@sluice/contracts';
import type { ServerEntry } from './server-entry.ts';
import { foldKeys } from './tables.ts';

/** A client's tool lists as rules. They only ever hide tools: none lets a call skip its question. */
export function rulesOf(entry: ServerEntry, excludedEverywhere: string[]): Rules {
  const { includetools, enabledtools, excludetools = [], disabledtools = [], tools } = entry;
  // `tools` is a list of the only ones, or a table of settings for each.
  const listed = Array.isArray(tools) ? tools.filter((name) => typeof name === 'string') : undefined;
  const switchedOff = Object.entries(isJsonObject(tools) ? tools : {})
    .filter(([, setting]) => setting === false || foldKeys(setting).enabled === false)
    .map(([name]) => name);

  const blocked = patternsOf([...excludetools, ...disabledtools, ...switchedOff, ...excludedEverywhere]);
  const [only, ...others] = [includetools, enabledtools, listed]
    .filter((names): names is string[] => names !== undefined && !names.includes('*'))
    .map(patternsOf);
  return {
    ...(only && { onlyTools: only.filter((pattern) => others.every((list) => list.includes(pattern))) }),
    ...(blocked.length > 0 && { blockedTools: blocked }),
  };
}

/** Gemini lets a name be followed by its parameters, and some clients take `*` for any text. */
function patternsOf(names: string[]): string[] {
  const bare = names.map((name) => name.split('(')[0]!.trim()).filter(Boolean);
  return [...new Set(bare.map((name) => exactPattern(name).replaceAll('\\*', '.*')))];
}
