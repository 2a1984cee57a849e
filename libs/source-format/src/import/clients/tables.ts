export type Table = Record<string, unknown>;

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function foldKey(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, '');
}

/** Clients spell one key in several ways, such as `disabled_tools` and `disabledTools`. A null means absent. */
export function foldKeys(value: unknown): Table {
  const entries = isTable(value) ? Object.entries(value) : [];
  return Object.fromEntries(entries.flatMap(([key, item]) => (item === null ? [] : [[foldKey(key), item]])));
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
