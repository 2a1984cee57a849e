import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { median, sum, timed } from '../figures.js';
import { wrongReply } from '../messages.js';
import { httpSource } from '../sources.js';
import { TARGETS } from '../targets.js';
import { adminFeatures, logFeatures } from './administration.js';
import { callFeatures } from './calls.js';
import { fileFeatures } from './files.js';
import { fillInstall, generateData } from './install.js';
import { COLUMNS, openInterfaces } from './interfaces.js';
import { holds } from './row.js';
import { printFeatures } from './table.js';

const SCALES = [1, 10];
/** A cell ends when it has taken this much of `--seconds`. Only a slow one ends with fewer runs than `--rounds`. */
const ENOUGH = { afterAll: 0.05, afterTwo: 0.4, afterOne: 2 };

let turns = 0;

function featuresOf(data) {
  return { ...logFeatures(data), ...callFeatures(data), ...adminFeatures(data), ...fileFeatures(data) };
}

async function timeCell(use, isRight, { rounds, seconds }) {
  const times = [];
  const enough = () => (times.length < 2 ? 'afterOne' : times.length <= rounds ? 'afterTwo' : 'afterAll');
  while (sum(times) < seconds * 1000 * ENOUGH[enough()]) {
    const turn = ++turns;
    let reply;
    times.push(await timed(async () => (reply = await use(turn))));
    const text = typeof reply === 'string' ? reply : JSON.stringify(reply);
    if (text !== undefined && !isRight(text, turn)) throw wrongReply(reply);
  }
  // The first is the one that loads code and fills caches.
  return median(times.length > 1 ? times.slice(1) : times);
}

/** The two installs take turns cell by cell, so that a busy moment hits both sizes alike. */
async function timeFeatures(installs, options) {
  const [cells, failures] = [[], []];
  for (const [feature, { grows, ...ways }] of Object.entries(installs[0].features)) {
    for (const [column, way] of Object.entries(COLUMNS).filter(([, each]) => ways[each])) {
      try {
        const ms = [];
        for (const { features, interfaces } of installs) {
          const { [way]: use, isRight } = features[feature];
          ms.push(
            await interfaces.through(column, (via) => timeCell((turn) => use(via, turn), isRight, options)),
          );
        }
        cells.push({ feature, column, grows, ms });
      } catch (error) {
        failures.push({ label: `${feature} (${column})`, error: error.message });
      }
    }
  }
  return { cells, failures };
}

async function measureTarget(target, remote, options) {
  const installs = [];
  try {
    for (const data of SCALES.map(generateData)) {
      const install = { server: await TARGETS[target].start(data.source), features: featuresOf(data) };
      installs.push(install);
      await fillInstall(install.server, data, remote);
      install.interfaces = await openInterfaces(install.server, data, remote);
    }
    return await timeFeatures(installs, options);
  } finally {
    for (const { interfaces, server } of installs) {
      interfaces?.close();
      await server.stop();
    }
  }
}

/** One client at a time, in an install of the usual size and in one of ten times that. Its rows are the failures. */
export async function measureFeatures(targets, options) {
  const remote = await httpSource(1);
  const startNode = () => promisify(execFile)(process.execPath, ['-p', '"up"']);
  const nodeMs = await timeCell(startNode, holds('up'), options);
  const rows = [];
  for (const target of targets.filter((name) => TARGETS[name].kind === 'sluice')) {
    const { cells, failures } = await measureTarget(target, remote, options);
    printFeatures(target, cells, nodeMs);
    rows.push(...failures.map((failure) => ({ target, ...failure })));
  }
  await remote.stop();
  return rows;
}
