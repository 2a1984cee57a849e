import { open } from 'node:fs/promises';

const FLUSH_AFTER_MS = 100;

/**
 * Flushes a write-ahead log to disk shortly after each commit, off the event loop. That bounds what a power cut
 * can take, and leaves little for SQLite's own flush at a checkpoint, which stalls every call.
 */
export class Flusher {
  private due: NodeJS.Timeout | undefined;

  constructor(private readonly file: string) {}

  flushSoon(): void {
    if (this.due) return;
    // The file is gone once the database is closed, and SQLite has then flushed it.
    this.due = setTimeout(() => void this.flush().catch(() => {}), FLUSH_AFTER_MS).unref();
  }

  private async flush(): Promise<void> {
    this.due = undefined;
    const handle = await open(this.file, 'r');
    await handle.datasync().finally(() => handle.close());
  }
}
