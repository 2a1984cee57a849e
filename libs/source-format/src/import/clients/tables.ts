import { isJsonObject, type JsonObject } from '@sluice/contracts';
import { fold } from '../../json/spelling.ts';

/** Clients spell one key in several ways, such as `disabled_tools` and `disabledTools`. A null means absent. */
export function foldKeys(value: unknown): JsonObject {
  const entries = isJsonObject(value) ? Object.entries(value) : [];
  return Object.fromEntries(entries.flatMap(([key, item]) => (item === null ? [] : [[fold(key), item]])));
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
