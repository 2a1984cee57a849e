import { StringDecoder } from 'node:string_decoder';

const LF = 0x0a;
const EDGE_CHARS = 256;

export interface LineListener {
  onLine(line: string): void;
  /** A line passed the limit and is dropped. Called with its start at once, and again with its end. */
  onOversized(start: string, end?: string): void;
}

/** Cuts a byte stream into lines. At most `maxBytes` are held, as text, which spares a long line one copy. */
export class LineSplitter {
  private readonly decoder = new StringDecoder();
  private parts: string[] = [];
  private bytes = 0;
  private dropping?: { start: string; end: string };

  constructor(
    private readonly maxBytes: number,
    private readonly listener: LineListener,
  ) {}

  /** Returns the number of lines that the chunk ended. */
  push(chunk: Buffer): number {
    let [start, lines] = [0, 0];
    for (let end = chunk.indexOf(LF); end !== -1; end = chunk.indexOf(LF, start)) {
      if (this.bytes === 0 && end - start <= this.maxBytes) {
        this.listener.onLine(chunk.toString('utf8', start, end));
      } else {
        this.hold(chunk.subarray(start, end));
        this.flush();
      }
      start = end + 1;
      lines++;
    }
    if (start < chunk.length) this.hold(chunk.subarray(start));
    return lines;
  }

  /** Ends the current line, as the end of the stream does. */
  flush(): void {
    const { parts, bytes, dropping } = this;
    parts.push(this.decoder.end());
    this.parts = [];
    this.bytes = 0;
    this.dropping = undefined;
    if (dropping) this.listener.onOversized(dropping.start, dropping.end);
    else if (bytes > 0) this.listener.onLine(parts.splice(0).join(''));
  }

  private hold(bytes: Buffer): void {
    this.bytes += bytes.length;
    const part = this.decoder.write(bytes);
    if (this.dropping) {
      this.dropping.end = endOf([this.dropping.end, part]);
      return;
    }
    this.parts.push(part);
    if (this.bytes <= this.maxBytes) return;
    const start = startOf(this.parts);
    this.dropping = { start, end: endOf(this.parts) };
    this.parts = [];
    this.listener.onOversized(start);
  }
}

function startOf(parts: string[]): string {
  return parts.reduce((start, part) => start + part.slice(0, EDGE_CHARS - start.length), '');
}

function endOf(parts: string[]): string {
  return parts.reduce((end, part) => (end + part.slice(-EDGE_CHARS)).slice(-EDGE_CHARS), '');
}
