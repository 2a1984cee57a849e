// Joins the compiler's output into dist/. Bundling the TypeScript itself would drop decorator metadata.
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { relative } from 'node:path';
import { build } from 'esbuild';

// Finding and loading these packages' thousands of files took half of each start. Others load from node_modules.
// A dynamic import of a CommonJS package in this list would give only its default export.
const JOINED = new Set([
  '@modelcontextprotocol/client',
  '@modelcontextprotocol/server',
  '@nestjs/common',
  '@nestjs/core',
  '@nestjs/microservices',
  'commander',
  'fastify',
  'ipaddr.js',
  'jose',
  'light-my-request',
  'pino',
  'prom-client',
  'reflect-metadata',
  'rxjs',
  'typeorm',
  'undici',
  'zod',
]);
const PACKAGE_NAME = /^(@[^/]+\/)?[^/]+/;

const readJson = async (file) => JSON.parse(await readFile(file, 'utf8'));

const { compilerOptions } = await readJson('tsconfig.base.json');
const alias = Object.fromEntries(
  Object.entries(compilerOptions.paths).map(([name, [entry]]) => [
    name,
    entry.replace('/src/index.ts', '/build/index.js'),
  ]),
);

// Drivers and adapters that Nest and TypeORM load only when asked to.
const optionalPeers = [];
for (const name of ['@nestjs/common', '@nestjs/core', '@nestjs/microservices', 'typeorm'])
  optionalPeers.push(
    ...Object.keys((await readJson(`node_modules/${name}/package.json`)).peerDependenciesMeta),
  );

const leaveTheRest = {
  name: 'leave-the-rest',
  setup: (bundler) =>
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, importer, kind }) => {
      if (kind === 'entry-point' || path in alias || JOINED.has(path.match(PACKAGE_NAME)[0]))
        return undefined;
      const isOurs = !relative('.', importer).includes('node_modules');
      return isOurs || optionalPeers.includes(path.match(PACKAGE_NAME)[0]) ? { external: true } : undefined;
    }),
};

// The console beside these files has a build of its own.
await mkdir('dist', { recursive: true });
for (const name of await readdir('dist'))
  if (name !== 'console') await rm(`dist/${name}`, { recursive: true });
const { metafile } = await build({
  entryPoints: {
    sluice: 'apps/cli/build/main.js',
    'library-worker': 'apps/library/build/jobs/worker.js',
    'openapi-worker': 'apps/connectors/build/api/openapi/worker.js',
  },
  outdir: 'dist',
  bundle: true,
  // Services load on demand, so a short command does not pay for Nest.
  splitting: true,
  format: 'esm',
  platform: 'node',
  plugins: [leaveTheRest],
  // For the CommonJS packages.
  banner: {
    js: "import { createRequire as requireAt } from 'node:module'; const require = requireAt(import.meta.url);",
  },
  alias,
  tsconfigRaw: {},
  metafile: true,
  logLevel: 'warning',
});

const licences = [];
const inputs = Object.keys(metafile.inputs);
for (const folder of new Set(
  inputs.flatMap((file) => file.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []),
)) {
  const { name, version, license } = await readJson(`${folder}/package.json`);
  const file = (await readdir(folder)).find((each) => /^licen[cs]e/i.test(each));
  licences.push(
    `${name} ${version} (${license})\n\n${file ? await readFile(`${folder}/${file}`, 'utf8') : ''}`,
  );
}
await writeFile('dist/LICENSES.txt', licences.join('\n\n'));
