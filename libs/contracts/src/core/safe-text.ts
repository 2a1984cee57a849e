import { stringifyJson } from '../json/exact-json.ts';

// A control sequence, or a bounded command string such as a window title or a link.
// oxlint-disable-next-line no-control-regex
const ESCAPES = /(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)/g;
const CONTROLS = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/** Outside text that cannot drive a terminal or reorder what is around it. Lines and tabs stay. */
export function safeText(text: string): string {
  return text.replace(ESCAPES, '').replace(CONTROLS, '');
}

/** The same on one line, so that it cannot pose as another row. */
export function safeLine(text: string): string {
  return safeText(text).replace(/[\n\t\u2028\u2029]+/g, ' ');
}

/** JSON of the same value, with the control characters that JSON allows escaped too. */
export function safeJson(value: unknown, indent?: number): string {
  return stringifyJson(value, indent).replace(
    CONTROLS,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
