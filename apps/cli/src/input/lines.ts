/** Only a line feed ends a message. From Node 24 on, readline also cuts at U+2028, which a JSON string may hold. */
export async function* linesIn(chunks: AsyncIterable<string>): AsyncIterable<string> {
  const rest = yield* endedLinesIn(chunks);
  yield rest;
}

/** The same without a last line that has no line feed, which it returns. */
export async function* endedLinesIn(chunks: AsyncIterable<string>): AsyncGenerator<string, string> {
  let open = '';
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = open + lines[0];
    open = lines.pop()!;
    yield* lines;
  }
  return open;
}
