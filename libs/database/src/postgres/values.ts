import pg from 'pg';

// PostgreSQL's text cannot hold U+0000. It is stored as 01 01, and U+0001 as 01 02, which keeps the order.

export function toStored(value: unknown): unknown {
  return typeof value === 'string'
    ? value.replaceAll('\x01', '\x01\x02').replaceAll('\0', '\x01\x01')
    : value;
}

function fromStored(text: string): string {
  if (!text.includes('\x01')) return text;
  // oxlint-disable-next-line no-control-regex
  return text.replace(/\x01[\x01\x02]/g, (pair) => (pair === '\x01\x01' ? '\0' : '\x01'));
}

/** Values come back as they do from SQLite: a bigint, or a sum of them, is a number. */
export const types: pg.TypeOverrides = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.TEXT, fromStored);
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);
