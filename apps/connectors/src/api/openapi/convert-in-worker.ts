import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import type { Conversion, ReadReferenced, TypedTools } from './convert.ts';
import { Flaw } from './flaw.ts';
import type { ReadReply, WorkerMessage } from './worker.ts';

/** tools/bundle.js puts it beside this code. */
const WORKER_FILE = new URL('openapi-worker.js', import.meta.url);
const MIB = 1024 * 1024;
/** What parsed YAML may take for each of its bytes. */
const HEAP_PER_BYTE = 32;
const LEAST_HEAP_MIB = 256;

/** Sources that are added together do not add up their peaks of memory. */
const inTurn = pLimit(2);

/** As `convert`, without holding up this thread. The worker reaches nothing but through `read`. */
export function convertInWorker(
  conversion: Conversion,
  read: ReadReferenced,
  signal: AbortSignal,
): Promise<TypedTools> {
  return inTurn(async () => {
    signal.throwIfAborted();
    const maxOldGenerationSizeMb = Math.max(
      LEAST_HEAP_MIB,
      (HEAP_PER_BYTE * conversion.limits.openApiBytes) / MIB,
    );
    const worker = new Worker(WORKER_FILE, {
      workerData: conversion,
      transferList: [conversion.bytes.buffer as ArrayBuffer],
      resourceLimits: { maxOldGenerationSizeMb },
    });
    try {
      for await (const [message] of on(worker, 'message', { signal }) as AsyncIterable<[WorkerMessage]>) {
        if ('json' in message) return JSON.parse(message.json) as TypedTools;
        if ('flaw' in message) throw new Flaw(message.flaw);
        void replyOf(read, message.wants).then((reply) => message.replyTo.postMessage(reply));
      }
      throw new Error('The messages of a worker never end.');
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      throw new Flaw(`reading it takes more than ${maxOldGenerationSizeMb} MiB of memory`);
    } finally {
      await worker.terminate();
    }
  });
}

function replyOf(read: ReadReferenced, url: string): Promise<ReadReply> {
  return read(url).then(
    (bytes) => ({ bytes }),
    (error: Error) => ({ flaw: error.message }),
  );
}
