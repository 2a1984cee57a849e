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

/** Inside a file, a byte order mark would keep a heading or a list from being one. */
export function withoutMark(content: string): string {
  return content.replace(/^\ufeff/, '');
}

/** Right under a line of text, a rule would turn that text into a heading. */
export function startsWithRule(content: string): boolean {
  return /^ {0,3}-{3,}[ \t]*([\r\n]|$)/.test(content);
}

/** The content starts on a line of its own, and takes the file's line endings. */
export function appendTo(text: string, given: string): string {
  if (text === '') return given;
  const ending = lineEndingOf(text);
  const content = withLineEnding(withoutMark(given), ending);
  const lineBreak = endsLine(text) || /^($|[\r\n])/.test(content) ? '' : ending;
  const needsGap = startsWithRule(content) && /\S[ \t]*(\r\n?|\n)?$/.test(text.slice(-100));
  return text + lineBreak + (needsGap ? ending : '') + content;
}
