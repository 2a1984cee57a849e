import { join } from 'node:path';
import { build } from 'esbuild';

/** The tests' server skips the disk and has little memory. These are PostgreSQL's own defaults. */
const SETTINGS = ['fsync=on', 'shared_buffers=128MB'];

/** The tests' own launcher. Jest's globals refuse to load outside Jest, and nothing here calls them. */
async function loadLauncher() {
  const outfile = join(import.meta.dirname, 'build/postgres.js');
  await build({
    stdin: {
      contents: "export * from './postgres.ts'; export * from './clean-up.ts';",
      resolveDir: join(import.meta.dirname, '../libs/testing/src'),
    },
    alias: { '@jest/globals': 'node:test' },
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    outfile,
  });
  return import(outfile);
}

const launcher = await loadLauncher();
let starting;
let databases = 0;

export const hasPostgres = launcher.INITDB !== undefined;
export const stopPostgres = launcher.cleanUp;

/** An empty database on the run's one server, which starts with the first. */
export async function newDatabase() {
  if (!hasPostgres) throw new Error('PostgreSQL is not installed.');
  const server = await (starting ??= launcher.startPostgres(undefined, SETTINGS));
  const name = `sluice_${++databases}`;
  await server.query(`CREATE DATABASE ${name}`);
  return {
    url: new URL(name, server.url).href,
    // Or else it would be vacuumed while the next one is measured.
    drop: () => server.query(`DROP DATABASE ${name}`),
  };
}
