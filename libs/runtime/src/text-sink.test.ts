import { expect, test } from '@jest/globals';
import { TextSink } from './text-sink.ts';

test.each([0, 10, 116_508, 116_509, 600_000])(
  'a text of %i units comes out whole, however it was cut',
  (units) => {
    const text = '\ufeffé😀'.repeat(units);
    const bytes = Buffer.from(text);
    const sink = new TextSink(bytes.length);
    for (const chunkBytes of [65_537, 3_000_001]) {
      for (let at = 0; at < bytes.length; at += chunkBytes) sink.push(bytes.subarray(at, at + chunkBytes));
      expect(sink.bytes).toBe(bytes.length);
      expect(sink.take() === text).toBe(true);
    }
  },
);
