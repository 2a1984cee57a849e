import { randomUUID } from 'node:crypto';
import { isJsonObject, mapJsonStrings, stringifyJson } from '@sluice/contracts';

const LONG_CHARS = 8 * 1024 * 1024;
const SLICE_CHARS = 64 * 1024;

/**
 * A result with a very long text or image, as JSON in small slices that are made only as they are sent. With
 * `envelope`, it is that object's `result`.
 */
export function sliceResult(result: unknown, envelope?: object): Iterable<string> | undefined {
  if (!isJsonObject(result)) return undefined;
  const { content } = result;
  if (!Array.isArray(content) || !content.some(isLongBlock)) return undefined;
  const gap = randomUUID();
  const texts: string[] = [];
  const hollow = {
    ...result,
    content: mapJsonStrings(content, (text) => (isLong(text) && texts.push(text) ? gap : text)),
  };
  return fillGaps(stringifyJson(envelope ? { ...envelope, result: hollow } : hollow).split(gap), texts);
}

function isLong(value: unknown): boolean {
  return typeof value === 'string' && value.length > LONG_CHARS;
}

function isLongBlock(block: unknown): boolean {
  return (
    isJsonObject(block) && (isLong(block.text ?? block.data ?? block.blob) || isLongBlock(block.resource))
  );
}

function* fillGaps(frame: string[], texts: string[]): Generator<string> {
  for (const [at, text] of texts.entries()) {
    yield frame[at]!;
    for (let start = 0, end = 0; start < text.length; start = end) {
      end = start + SLICE_CHARS;
      // A surrogate pair stays in one slice.
      if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
      yield JSON.stringify(text.slice(start, end)).slice(1, -1);
    }
  }
  yield frame.at(-1)!;
}
