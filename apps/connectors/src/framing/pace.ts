const LINES_PER_REST = 200;
/** As a server-sent event: its id, its type, its data and a blank line. */
const LINES_PER_ANSWER = 4;
const REST_PER_WORK = 9;
const MAX_REST_MS = 100;

/**
 * Holds a source that floods us with notices or noise to about a tenth of the process's time. Its stream waits, so
 * nothing is lost. Answers are not held against it.
 */
export class Pace<Chunk = Buffer> {
  private lines = 0;
  private workedMs = 0;

  constructor(
    private readonly stream: { pause(): void; resume(): void },
    private readonly reader: { push(chunk: Chunk): number },
    private readonly openRequests?: { readonly size: number },
  ) {}

  push(chunk: Chunk): void {
    const startedAt = performance.now();
    const openBefore = this.openRequests?.size ?? 0;
    const lines = this.reader.push(chunk);
    const unasked = lines - (openBefore - (this.openRequests?.size ?? 0)) * LINES_PER_ANSWER;
    if (unasked <= 0) return;
    this.lines += unasked;
    this.workedMs += performance.now() - startedAt;
    if (this.lines < LINES_PER_REST) return;
    this.stream.pause();
    setTimeout(() => this.stream.resume(), Math.min(this.workedMs * REST_PER_WORK, MAX_REST_MS));
    this.lines = this.workedMs = 0;
  }
}
