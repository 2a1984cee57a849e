import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

const READY_LIMIT_MS = 60_000;
const MICROSECONDS_PER_TICK = 10_000;

const running = new Set();
process.on('exit', () => running.forEach((child) => child.kill()));

/** Runs Node until `isReady(pid)` gives something. Resolves with `{ pid, ready, readyMs, stop }`. */
export async function launch(args, isReady, env = {}) {
  const started = performance.now();
  // Standard input stays open: supergateway exits when it ends.
  const child = spawn(process.execPath, args, {
    env: { ...process.env, ...env },
    stdio: ['pipe', 'ignore', 'pipe'],
  });
  let stderr = '';
  child.stderr.on('data', (text) => (stderr = (stderr + text).slice(-2000)));
  running.add(child);
  const exited = once(child, 'exit').then(() => running.delete(child));
  const stop = async () => {
    child.kill();
    await exited;
  };
  while (running.has(child) && performance.now() - started < READY_LIMIT_MS) {
    const ready = await isReady(child.pid);
    if (ready) return { pid: child.pid, ready, readyMs: performance.now() - started, stop };
    await sleep(10);
  }
  await stop();
  throw new Error(`did not start: ${stderr.trim()}`);
}

/** Launches `argsFor(port)` on a free port, and waits until it accepts connections. */
export async function launchListener(argsFor) {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const accepts = () => {
    const socket = connect(port, '127.0.0.1');
    return once(socket, 'connect').then(
      () => socket.destroy(),
      () => false,
    );
  };
  return { ...(await launch(argsFor(String(port)), accepts)), port };
}

export function cpuMicroseconds(pid) {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const afterName = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [user, system] = afterName.slice(11, 13);
  return (Number(user) + Number(system)) * MICROSECONDS_PER_TICK;
}

/** The same for all of a server's processes together. */
export function cpuOf({ pids }) {
  return Object.values(pids).reduce((total, pid) => total + cpuMicroseconds(pid), 0);
}

/** The resident memory of all of a server's processes together. */
export function megabytesOf({ pids }, field) {
  return Object.values(pids).reduce((total, pid) => total + residentMegabytes(pid, field), 0);
}

/** `field` is VmRSS for the present figure, VmHWM for the highest so far. */
function residentMegabytes(pid, field = 'VmRSS') {
  return (
    (Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) * 1024) /
    1e6
  );
}
