/** CRLF if the text uses nothing else. */
export function lineEndingOf(text: string): string {
  return text.includes('\r\n') && !/(?<!\r)\n/.test(text) ? '\r\n' : '\n';
}

export function withLineEnding(content: string, ending: string): string {
  return ending === '\n' ? content : content.replace(/\r?\n/g, ending);
}

/** Whether what follows `text` starts a line. */
export function endsLine(text: string): boolean {
  return text === '' || text === '\ufeff' || text.endsWith('\n') || text.endsWith('\r');
}

/** The content starts on a line of its own, and takes the file's line endings. */
export function appendTo(text: string, content: string): string {
  const ending = lineEndingOf(text);
  const isOnNewLine = endsLine(text) || /^($|[\r\n])/.test(content);
  return text + (isOnNewLine ? '' : ending) + withLineEnding(content, ending);
}
