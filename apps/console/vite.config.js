import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { defineConfig } from 'vite';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** The gateway sends these files as they are, so serving the console costs tool calls no CPU. */
const precompress = {
  name: 'precompress',
  writeBundle({ dir }, bundle) {
    for (const name of Object.keys(bundle).filter((name) => name.startsWith('assets/'))) {
      const path = join(dir, name);
      const content = readFileSync(path);
      writeFileSync(`${path}.br`, brotliCompressSync(content));
      writeFileSync(`${path}.gzip`, gzipSync(content, { level: 9 }));
    }
  },
};

export default defineConfig({
  root: here('src'),
  logLevel: 'warn',
  plugins: [precompress],
  resolve: {
    alias: {
      '@sluice/contracts': here('../../libs/contracts/src/index.ts'),
      'csv-stringify/sync': 'csv-stringify/browser/esm/sync',
    },
  },
  build: {
    outDir: here('../../dist/console'),
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    // The tests hold the compressed size to its budget.
    chunkSizeWarningLimit: Infinity,
    license: { fileName: 'LICENSES.md' },
    // React libraries mark their modules "use client", which means nothing without server rendering.
    rolldownOptions: {
      onwarn: (warning, warn) => warning.code === 'MODULE_LEVEL_DIRECTIVE' || warn(warning),
    },
  },
});
