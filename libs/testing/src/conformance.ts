import { execFile, execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { onCleanUp } from './clean-up.ts';
import { describeNeeding, findProgram } from './programs.ts';

const MIN_NODE = 22;
const SUITE = resolve('node_modules/@modelcontextprotocol/conformance/dist/index.js');

const NODE = [
  process.env.CONFORMANCE_NODE && findProgram(process.env.CONFORMANCE_NODE),
  process.execPath,
].find(
  (node) =>
    node && Number.parseInt(execFileSync(node, ['-p', 'process.versions.node']).toString()) >= MIN_NODE,
);

export const describeWithConformance = describeNeeding(
  NODE,
  `Node ${MIN_NODE} or later for the MCP conformance suite. Set CONFORMANCE_NODE to the path of one`,
);

interface ConformanceRun {
  /** All that it has printed so far. */
  output(): string;
  /** Its exit code. */
  ended: Promise<number | null>;
}

/** Starts the official MCP conformance suite. It writes its results under `cwd`. */
export function runConformance(args: string[], cwd: string, env: NodeJS.ProcessEnv = {}): ConformanceRun {
  const suite = execFile(NODE!, [SUITE, ...args], { cwd, env: { ...process.env, NO_COLOR: '1', ...env } });
  let output = '';
  for (const stream of [suite.stdout, suite.stderr]) stream!.on('data', (text: string) => (output += text));
  const ended = new Promise<number | null>((done) => suite.on('close', done));
  onCleanUp(() => suite.kill() && ended);
  return { output: () => output, ended };
}
