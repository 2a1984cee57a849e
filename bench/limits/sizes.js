import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { wrongReply } from '../messages.js';
import { scratchFolder } from '../scratch.js';
import { writeSourceFolder } from '../source-folders.js';
import { stdioSource } from '../sources.js';
import { callOverRest, expectRefusal } from './attempts.js';

const MIB = 1024 * 1024;
/** Room for what wraps the part that is sized. */
const MARGIN = 1000;

const sized = (variable, limit, margin, attempt) => (tester) => ({
  below: () => attempt(tester, limit - margin),
  past: () => expectRefusal(variable, attempt(tester, limit + 1)),
});

async function dropConfig(server, bytes) {
  const slug = `sized-${bytes}`;
  writeSourceFolder(server, slug, {
    type: 'local',
    enabled: false,
    local: { path: '/' },
    padding: 'x'.repeat(bytes),
  });
  while (!(await server.api(`sources/${slug}`).catch(() => false))) {
    const problem = (await server.api('folder-problems')).items.find(({ faults }) => faults.length > 0);
    if (problem) throw new Error(JSON.stringify(problem));
    await sleep(20);
  }
}

async function setIcon(server, bytes) {
  const data = Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>'.padEnd(bytes)).toString('base64');
  const saved = await server.api('sources/echo/icon', { image: { extension: 'svg', data } }, 'PUT');
  if (saved.image.data !== data) throw wrongReply(saved);
}

function describeApi(server, bytes) {
  const openapi = join(scratchFolder(), 'openapi.json');
  const operation = (index) => [`/p${index}`, { get: { description: 'x'.repeat(bytes / 1000 - 40) } }];
  const paths = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => operation(index)));
  writeFileSync(openapi, JSON.stringify({ openapi: '3.0.0', paths }).padEnd(bytes));
  return server.addSource(`sized-${bytes}`, {
    type: 'api',
    api: { baseUrl: `${server.url}/healthz`, openapi },
  });
}

function writeNote(server, bytes) {
  const content = ''.padEnd(bytes, '# A heading\n\nSome *words* below it.\n\n');
  return callOverRest(server, 'write_file', JSON.stringify({ library: 'library', path: '/a.md', content }));
}

export const SIZE_LIMITS = {
  'a request of 16 MiB': sized('SLUICE_MAX_REQUEST_BYTES', 16 * MIB, MARGIN, (server, bytes) =>
    callOverRest(server, 'echo__echo', `{"text":"","padding":"${'x'.repeat(bytes)}"}`),
  ),
  'a result of 64 MiB': sized('SLUICE_MAX_RESULT_BYTES', 64 * MIB, MARGIN, (server, bytes) =>
    callOverRest(server, 'echo__echo', `{"text":"x","times":${bytes}}`),
  ),
  'JSON nested 128 deep': sized('SLUICE_MAX_JSON_DEPTH', 128, 0, (server, depth) =>
    callOverRest(server, 'echo__echo', `{"text":"","deep":${'['.repeat(depth - 2)}${']'.repeat(depth - 2)}}`),
  ),
  '10,000 tools': sized('SLUICE_MAX_TOOLS_PER_SOURCE', 10_000, 0, (server, count) =>
    server.addSource(`sized-${count}`, { type: 'mcp', ...stdioSource(count) }),
  ),
  'a config file of 1 MiB': sized('SLUICE_MAX_SOURCE_FILE_BYTES', MIB, MARGIN, dropConfig),
  'an icon of 1 MiB': sized('SLUICE_MAX_SOURCE_FILE_BYTES', MIB, 0, setIcon),
  'an OpenAPI document of 64 MiB': sized('SLUICE_MAX_OPENAPI_BYTES', 64 * MIB, 0, describeApi),
  'a library file of 8 MiB': sized('SLUICE_MAX_LIBRARY_FILE_BYTES', 8 * MIB, 0, writeNote),
};
