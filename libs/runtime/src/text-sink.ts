import { collectYoung } from './heap.ts';

const SMALL_BYTES = 1024 * 1024;
const COLLECT_EVERY_BYTES = 4 * 1024 * 1024;

/**
 * Gathers the bytes of one text. Past a megabyte they go into memory that is given back the moment the text is
 * made: as chunks or strings they would stay until the next full collection, beside every later copy.
 */
export class TextSink {
  bytes = 0;
  private chunks: Uint8Array[] = [];
  private memory: ArrayBuffer | undefined;

  /** The caller pushes no more than `maxBytes`, for which only addresses are reserved. */
  constructor(private readonly maxBytes: number) {}

  push(chunk: Uint8Array): void {
    this.chunks.push(chunk);
    this.bytes += chunk.length;
    if (this.bytes <= SMALL_BYTES) return;
    this.memory ??= new ArrayBuffer(0, { maxByteLength: Math.min(this.maxBytes, 2 ** 32 - 1) });
    if (this.bytes % COLLECT_EVERY_BYTES < chunk.length) collectYoung();
    let end = this.memory.byteLength;
    this.memory.resize(this.bytes);
    for (const held of this.chunks.splice(0)) {
      new Uint8Array(this.memory, end, held.length).set(held);
      end += held.length;
    }
  }

  /** The text so far, after which the sink is empty. */
  take(): string {
    const { memory, bytes } = this;
    const text = (memory ? Buffer.from(memory, 0, bytes) : Buffer.concat(this.chunks)).toString();
    memory?.resize(0);
    [this.chunks, this.memory, this.bytes] = [[], undefined, 0];
    return text;
  }
}
