// A feature is a row of the table:
//   direct, mcp, rest, cli   `(via, turn) => reply`, for each way in which it exists. `via` is from `interfaces.js`.
//   isRight                  `(text of the reply, turn) => boolean`. A direct write has no reply: it throws or is done.
//   grows                    Its own input or output is ten times as large. Otherwise only the install around it is.

export const holds = (part) => (text) => text.includes(part);

/** Generated names are a word, a number and an `x`. */
export const hasNames = (word, count) => (text) =>
  new Set(text.match(new RegExp(`${word}\\d+x`, 'g'))).size === count;

/** The same call of a tool through every interface. */
export function toolCall(name, input) {
  const call = (via) => via.tool(name, input);
  return { mcp: call, rest: call, cli: call };
}
