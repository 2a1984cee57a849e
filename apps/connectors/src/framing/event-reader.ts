import { createParser, type EventSourceMessage, type EventSourceParser } from 'eventsource-parser';
import { type LineListener, LineSplitter } from './line-splitter.ts';

const CR = 0x0d;
const LF = 0x0a;
const BOM_BYTES = 3;
const DATA_PREFIX = 'data: ';

export interface EventListener extends Pick<LineListener, 'onOversized'> {
  onEvent(event: EventSourceMessage): void;
  onRetry?(pauseMs: number): void;
}

/** Reads server-sent events. An oversized one is dropped and the stream goes on, which the parser alone cannot do. */
export class EventReader implements LineListener {
  private readonly lines: LineSplitter;
  private readonly parser: EventSourceParser;
  private afterCr = false;
  private isFirstLine = true;
  private event = newEvent();

  constructor(
    private readonly maxBytes: number,
    private readonly listener: EventListener,
  ) {
    this.lines = new LineSplitter(maxBytes + DATA_PREFIX.length + BOM_BYTES, this);
    this.parser = createParser({
      onEvent: ({ id, event }) => listener.onEvent({ id, event, data: this.event.data.join('\n') }),
      onRetry: (pauseMs) => listener.onRetry?.(pauseMs),
    });
  }

  push(chunk: Buffer): number {
    if (chunk.length === 0) return 0;
    const rest = this.afterCr && chunk[0] === LF ? chunk.subarray(1) : chunk;
    this.afterCr = chunk.at(-1) === CR;
    return this.lines.push(
      rest.includes(CR) ? Buffer.from(rest.toString('latin1').replace(/\r\n?/g, '\n'), 'latin1') : rest,
    );
  }

  /** Some servers end their stream without the blank line that ends its last event. */
  end(): void {
    this.lines.flush();
    this.onLine('');
  }

  onLine(text: string): void {
    const line = this.isFirstLine ? text.replace(/^\uFEFF/, '') : text;
    this.isFirstLine = false;
    const { event } = this;
    const isData = line.startsWith('data:') || line === 'data';
    if (isData) {
      event.start ||= line.slice(0, 256);
      event.bytes += Buffer.byteLength(line);
      if (!event.isDropped && event.bytes > this.maxBytes + DATA_PREFIX.length)
        this.onOversized(event.start, line.slice(-256));
    }
    if (!event.isDropped) {
      // The parser would copy the data, so it only learns that there is some.
      if (isData) event.data.push(line.slice(DATA_PREFIX.length - (line.startsWith(DATA_PREFIX) ? 0 : 1)));
      this.parser.feed(isData ? 'data:\n' : `${line}\n`);
    }
    if (line === '') this.event = newEvent();
  }

  onOversized(start: string, end?: string): void {
    this.event.isDropped = true;
    this.parser.reset();
    this.listener.onOversized(start.replace(/^\uFEFF?data:/, ''), end);
  }
}

function newEvent(): { start: string; data: string[]; bytes: number; isDropped: boolean } {
  return { start: '', data: [], bytes: 0, isDropped: false };
}
