import { availableParallelism } from 'node:os';
import { InvalidArgumentError, program } from 'commander';
import { printGoals } from './goals.js';
import { measureScenario } from './load.js';
import { stopPostgres } from './postgres.js';
import { printScenario } from './report.js';
import { SCENARIOS } from './scenarios.js';
import { profileInto } from './sluice.js';
import { SOURCES } from './sources.js';
import { STUDIES } from './studies/index.js';
import { TARGETS } from './targets.js';

function someOf(names, byDefault = names) {
  const parse = (text) => {
    const unknown = text.split(',').find((name) => !names.includes(name));
    if (unknown !== undefined) throw new InvalidArgumentError(`Choose from ${names.join(', ')}.`);
    return text.split(',');
  };
  return [parse, byDefault];
}

function positive(text) {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('Give a number above 0.');
  return Number(text);
}

const options = program
  .name('npm run bench --')
  .description('Measures the built Sluice beside its peers, on Linux. Every reply is checked.')
  .option(
    '-t, --targets <names>',
    'separated by commas',
    ...someOf(
      Object.keys(TARGETS),
      Object.keys(TARGETS).filter((name) => !TARGETS[name].isMissing),
    ),
  )
  .option(
    '-s, --scenarios <names>',
    'separated by commas',
    ...someOf([...Object.keys(STUDIES), ...Object.keys(SCENARIOS)]),
  )
  .option('--seconds <number>', 'the length of one round', positive, 1)
  .option('--rounds <number>', 'rounds for each figure, which is their median', positive, 3)
  .option('--minutes <number>', 'the length of the soak', positive, 10)
  .option('--profile <folder>', 'write CPU profiles of Sluice there')
  .parse()
  .opts();

const results = {};

function record(name, title, rows) {
  results[name] = rows;
  if (rows.length > 0) printScenario(`${title} (${name})`, rows);
  if (rows.some(({ target, error }) => error && TARGETS[target].kind === 'sluice')) process.exitCode = 1;
}

async function checkAudit(target, server) {
  const audited = await server.countAudited();
  console.log(`${target}: ${server.answered} calls answered, ${audited} in the audit log`);
  if (audited !== server.answered) process.exitCode = 1;
}

async function runOnSource(sourceName, scenarios) {
  const source = await SOURCES[sourceName]();
  const servers = new Map();
  for (const target of options.targets) {
    if (!scenarios.some((name) => SCENARIOS[name].kinds.includes(TARGETS[target].kind))) continue;
    try {
      servers.set(target, { ...(await TARGETS[target].start(source)), answered: 0 });
    } catch (error) {
      console.error(`${target}: ${error.message}`);
      process.exitCode = 1;
    }
  }
  for (const name of scenarios) {
    record(name, SCENARIOS[name].title, await measureScenario(SCENARIOS[name], servers, options));
  }
  console.log();
  for (const [target, server] of servers) {
    if (server.countAudited && server.answered > 0) await checkAudit(target, server);
    await server.stop?.();
  }
  await source.stop?.();
}

// Exiting, where a signal would just end this process, stops the servers that it started.
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => void stopPostgres().finally(() => process.exit(1)));
if (options.profile) profileInto(options.profile);

const { rounds, seconds } = options;
console.log(`Node ${process.version}, ${availableParallelism()} cores, medians of ${rounds} × ${seconds} s`);
try {
  for (const [name, [title, measure, size]] of Object.entries(STUDIES))
    if (options.scenarios.includes(name)) record(name, title, await measure(options.targets, options, size));
  for (const sourceName of Object.keys(SOURCES)) {
    const scenarios = options.scenarios.filter((name) => SCENARIOS[name]?.source === sourceName);
    if (scenarios.length > 0) await runOnSource(sourceName, scenarios);
  }
  printGoals(results, options.targets);
} finally {
  await stopPostgres();
}
process.exit();
