/** Only a line feed ends a message. From Node 24 on, readline also cuts at U+2028, which a JSON string may hold. */
export async function* linesIn(chunks: AsyncIterable<string>): AsyncIterable<string> {
  let open = '';
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = open + lines[0];
    open = lines.pop()!;
    yield* lines;
  }
  yield open;
}
