import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { processTable } from '@sluice/runtime';
import { ProcessGroups } from './process-groups.ts';

const STUBBORN = `process.on('SIGTERM', () => {}); setInterval(() => {}, 1000); console.log(process.pid);`;
const IDLE = `setInterval(() => {}, 1000); console.log(process.pid);`;
const parentOf = (script) =>
  `require('child_process').spawn(process.execPath, ['-e', ${JSON.stringify(script)}], { stdio: ['ignore', 1, 2] });
   process.stdin.on('data', () => process.exit());`;

const isRunning = (pid) => processTable.rows(pid).length > 0;
let folder;
let groups;

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'sluice-groups-'));
  groups = new ProcessGroups(folder);
});

afterEach(async () => {
  await groups.endAll();
  rmSync(folder, { recursive: true });
});

/** `printed` is the pid of the process that runs the innermost script. */
async function start(script) {
  const child = groups.spawn(process.execPath, ['-e', script], { stdio: 'pipe' });
  const [output] = await once(child.stdout, 'data');
  return { child, printed: Number.parseInt(output) };
}

/** Makes the ledger look as if its owner had been killed. */
function orphanLedger(change = () => {}) {
  const file = join(folder, readdirSync(folder)[0]);
  const page = JSON.parse(readFileSync(file, 'utf8'));
  page.owner.birth = 'another process';
  change(page);
  writeFileSync(file, JSON.stringify(page));
  return file;
}

test('ending a child ends its own children, even one that ignores SIGTERM', async () => {
  const { child, printed } = await start(parentOf(STUBBORN));
  await groups.end(child);
  expect([child.pid, printed].map(isRunning)).toEqual([false, false]);
  expect(readdirSync(folder)).toEqual([]);
});

test('a group ends when its leader exits', async () => {
  const { child, printed } = await start(parentOf(IDLE));
  child.stdin.write('exit');
  // The pipe closes only when the grandchild has let go of it.
  await once(child, 'close');
  await groups.endAll();
  expect(isRunning(printed)).toBe(false);
});

test("the next start ends a dead owner's groups and leaves a live one's alone", async () => {
  const { child, printed } = await start(parentOf(IDLE));
  await new ProcessGroups(folder).endLeftovers();
  expect([child.pid, printed].map(isRunning)).toEqual([true, true]);
  orphanLedger();
  await new ProcessGroups(folder).endLeftovers();
  expect([child.pid, printed].map(isRunning)).toEqual([false, false]);
});

test.each([
  ['a reused pid', (page) => (page.leaders[0].birth = 'earlier')],
  ['a pid from another boot', (page) => (page.scope = 'another boot')],
])('%s is never ended', async (_kind, change) => {
  const { child } = await start(IDLE);
  orphanLedger(change);
  await new ProcessGroups(folder).endLeftovers();
  expect(isRunning(child.pid)).toBe(true);
});

test("a group without its leader is ended only if it dates from the owner's time", async () => {
  const { child, printed } = await start(parentOf(IDLE));
  child.removeAllListeners('exit').stdin.write('exit');
  await once(child, 'exit');
  const file = orphanLedger();
  const page = readFileSync(file);

  const anHourAgo = new Date(Date.now() - 3_600_000);
  utimesSync(file, anHourAgo, anHourAgo);
  await new ProcessGroups(folder).endLeftovers();
  expect(isRunning(printed)).toBe(true);

  writeFileSync(file, page);
  await new ProcessGroups(folder).endLeftovers();
  expect(isRunning(printed)).toBe(false);
});

test('a command that does not exist is an error event and leaves no record', async () => {
  const [error] = await once(groups.spawn('no-such-program', [], {}), 'error');
  expect(error.code).toBe('ENOENT');
  expect(readdirSync(folder)).toEqual([]);
});
