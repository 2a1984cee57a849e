import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { chromium } from 'playwright-core';
import { median } from '../figures.js';
import { digestLog, fillLog, RECORDS } from '../full-log.js';
import { dropIn } from '../source-folders.js';
import { httpSource } from '../sources.js';
import { onNewInstalls } from '../turns.js';
import { TOOLS_EACH } from './sources.js';

const FULL_SIZE = { sources: 200, agents: 1000, records: RECORDS, toolsOfLargest: 2000 };

const FIGURES = ['usableMs', 'pageCpuMs', 'scriptKb'];

/** Each page, with what it shows once it can be used. */
const PAGES = {
  sources: 'li [role=switch]',
  'sources/_add': 'li a',
  'sources/_add/api': 'form input',
  'sources/echo': 'li a',
  'sources/echo/tools/echo__echo': 'form textarea',
  'sources/echo/permissions': 'input[name=pattern]',
  'sources/echo/guide': 'textarea',
  'sources/echo/credentials': 'input',
  'sources/echo/doctor': 'dl',
  'sources/echo/settings': 'form input',
  approvals: 'h1',
  review: 'h1',
  agents: 'li',
  'agents/keys': 'li',
  'agents/new': 'form input',
  'agents/named/bench': 'li',
  'activity?period=30d': 'table',
  'activity/log': 'li, tbody tr',
  'libraries/library/files': 'h1',
  settings: 'li',
};

/** Runs in the page. Notes the time of the first frame that has `selector` and nothing still loading. */
function watchFor(selector) {
  globalThis.usable = new Promise((resolve, reject) => {
    const look = () => {
      const main = document.querySelector('main');
      const fault = main?.querySelector('[role=alert]');
      if (fault) return reject(new Error(fault.textContent));
      if (performance.now() > 60_000) return reject(new Error(`${location.pathname} shows no ${selector}`));
      if (!main?.querySelector(selector) || main.querySelector('.mantine-Skeleton-root'))
        return requestAnimationFrame(look);
      const scripts = performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.js'));
      const scriptKb = scripts.reduce((total, script) => total + script.encodedBodySize, 0) / 1000;
      // After this frame has been painted.
      return setTimeout(() => resolve({ usableMs: performance.now(), scriptKb }));
    };
    look();
  });
}

async function joinAsAdmin(browser, server) {
  const page = await browser.newPage();
  await page.goto((await server.api('invitations', { role: 'admin' })).link);
  await page.getByLabel('Name').fill('bench-admin');
  await page.locator('[type=password]').fill(randomUUID());
  await page.keyboard.press('Enter');
  await page.getByRole('navigation').waitFor();
  return page
    .context()
    .storageState()
    .finally(() => page.close());
}

async function load(browser, storageState, url, selector) {
  const page = await browser.newPage({ storageState });
  await page.addInitScript(watchFor, selector);
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Performance.enable', { timeDomain: 'threadTicks' });
  await page.goto(url, { waitUntil: 'commit' });
  const figures = await page.evaluate('usable');
  const { metrics } = await devTools.send('Performance.getMetrics');
  await page.close();
  return { ...figures, pageCpuMs: metrics.find(({ name }) => name === 'TaskDuration').value * 1000 };
}

async function timePages(browser, server, rounds) {
  const session = await joinAsAdmin(browser, server);
  const figures = {};
  for (const [path, selector] of Object.entries(PAGES)) {
    const loads = [];
    while (loads.length < rounds)
      loads.push(await load(browser, session, `${server.url}/w/default/${path}`, selector));
    for (const figure of FIGURES) figures[`${figure} ${path}`] = median(loads.map((each) => each[figure]));
  }
  return figures;
}

/** A row for each page, the slowest first. */
function byPage(row) {
  if (row.error) return [row];
  return Object.keys(PAGES)
    .map((label) => ({
      target: row.target,
      label,
      ...Object.fromEntries(FIGURES.map((figure) => [figure, row[`${figure} ${label}`]])),
    }))
    .sort((a, b) => b.usableMs - a.usableMs);
}

/** Every page from its address, with an empty cache, in an install of `share` of the full size. */
export async function measureConsole(targets, { rounds }, share) {
  const executablePath =
    process.env.CHROMIUM ?? execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu'] });
  const [each, largest] = [await httpSource(TOOLS_EACH), await httpSource(FULL_SIZE.toolsOfLargest * share)];
  const rows = await onNewInstalls(targets, 1, largest, async (server) => {
    await dropIn(server, each.mcp, FULL_SIZE.sources * share);
    for (let index = 0; index < FULL_SIZE.agents * share; index++) await server.newKey(`worker-${index}`);
    await fillLog(server, FULL_SIZE.records * share);
    await digestLog(server);
    return timePages(browser, server, rounds);
  });
  await Promise.all([browser.close(), each.stop(), largest.stop()]);
  return rows.flatMap(byPage);
}
