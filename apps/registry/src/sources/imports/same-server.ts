import { isDeepStrictEqual } from 'node:util';
import { isJsonObject, literalsIn, SluiceError, type SourceConfig, traitsOf } from '@sluice/contracts';
import type { SourceRow } from '../source.row.ts';

export function assertSameServer(imported: SourceConfig, { slug, config }: SourceRow): void {
  if (isSameServer(imported, config)) return;
  throw new SluiceError(
    'source_exists',
    `A different source has the slug "${slug}", and stays as it is. Rename this one, or first run: sluice source remove ${slug}`,
  );
}

/** Whether both run or contact the same thing in the same way. A reference on either side matches any text. */
function isSameServer(imported: SourceConfig, present: SourceConfig): boolean {
  return imported.type === present.type && matches(traitsOf(imported).block, traitsOf(present).block);
}

function matches(one: unknown, other: unknown): boolean {
  const [text, otherText] = [textOf(one), textOf(other)];
  if (text !== undefined && otherText !== undefined) return fits(text, otherText) || fits(otherText, text);
  if (Array.isArray(one) && Array.isArray(other))
    return one.length === other.length && one.every((item, at) => matches(item, other[at]));
  if (isJsonObject(one) && isJsonObject(other))
    return Object.keys({ ...one, ...other }).every((key) => matches(one[key], other[key]));
  return isDeepStrictEqual(one, other);
}

function textOf(value: unknown): string | undefined {
  const text = isJsonObject(value) ? value.plain : value;
  return typeof text === 'string' ? text : undefined;
}

function fits(template: string, text: string): boolean {
  const [first = '', ...rest] = literalsIn(template);
  const last = rest.pop();
  if (last === undefined) return template === text;
  let at = first.length;
  for (const part of rest) {
    at = text.indexOf(part, at);
    if (at < 0) return false;
    at += part.length;
  }
  return text.startsWith(first) && text.slice(at).endsWith(last);
}
