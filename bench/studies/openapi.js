import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { worstCallDuring } from '../bystander.js';
import { legacyClient } from '../clients.js';
import { withConnection } from '../connection.js';
import { megabytesOf } from '../processes.js';
import { SOURCES } from '../sources.js';
import { onNewInstalls } from '../turns.js';

const DOCUMENT = join(import.meta.dirname, '../node_modules/@octokit/openapi/generated/api.github.com.json');
const CALL_PAUSE_MS = 5;

function countOperations() {
  const items = Object.values(JSON.parse(readFileSync(DOCUMENT, 'utf8')).paths);
  return items.flatMap(Object.values).filter((operation) => operation.operationId).length;
}

async function measureOnce(server, baseUrl, operations) {
  const client = await legacyClient(server);
  let readyMs;
  const addAndList = async () => {
    const started = performance.now();
    await server.addSource('github', {
      type: 'api',
      loading: 'upfront',
      api: { baseUrl, openapi: DOCUMENT },
    });
    const { tools } = await withConnection(server, client.list);
    readyMs = performance.now() - started;
    const typed = tools.filter(
      ({ name }) => name.startsWith('github__') && name !== 'github__request',
    ).length;
    if (typed !== operations) throw new Error(`listed ${typed} of ${operations} operations`);
  };
  const worstMs = await worstCallDuring(addAndList, server, CALL_PAUSE_MS);
  const peakMb = megabytesOf(server, 'VmHWM');
  return { readyMs, peakMb, worstMs };
}

/** From adding the source to an agent's holding its tools, on a new install. The memory is that of all of Sluice. */
export async function measureOpenApi(targets, { rounds }) {
  const operations = countOperations();
  const { api, stop } = await SOURCES.api();
  return onNewInstalls(targets, rounds, SOURCES.stdio(), (server) =>
    measureOnce(server, api.baseUrl, operations),
  ).finally(stop);
}
