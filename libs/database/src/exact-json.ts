import { parseJson, stringifyJson } from '@sluice/contracts';
import type { ColumnOptions } from 'typeorm';

/** For a column that holds JSON from outside. TypeORM's `simple-json` would spoil a 64-bit id in it. */
export const EXACT_JSON: ColumnOptions = {
  type: 'text',
  transformer: { to: (value: unknown) => stringifyJson(value), from: (text: string) => parseJson(text) },
};
