import { availableParallelism } from 'node:os';
import { InvalidArgumentError, program } from 'commander';
import { measureAudit } from './audit.js';
import { measureFolder } from './folder.js';
import { measureHuge } from './huge.js';
import { measureIdle } from './idle.js';
import { measureScenario, measureStart } from './measure.js';
import { measureOpenApi } from './openapi.js';
import { printGoals, printScenario } from './report.js';
import { SCENARIOS } from './scenarios.js';
import { measureSearch } from './search.js';
import { SOURCES, TARGETS } from './targets.js';

function someOf(names) {
  const parse = (text) => {
    const unknown = text.split(',').find((name) => !names.includes(name));
    if (unknown !== undefined) throw new InvalidArgumentError(`Choose from ${names.join(', ')}.`);
    return text.split(',');
  };
  return [parse, names];
}

function positive(text) {
  if (!(Number(text) > 0)) throw new InvalidArgumentError('Give a number above 0.');
  return Number(text);
}

const options = program
  .name('npm run bench --')
  .description('Measures the built Sluice beside its peers, on Linux. Every reply is checked.')
  .option('-t, --targets <names>', 'separated by commas', ...someOf(Object.keys(TARGETS)))
  .option(
    '-s, --scenarios <names>',
    'separated by commas',
    ...someOf([
      'start',
      'openapi',
      'folder',
      'huge',
      'huge-id',
      'idle',
      'search',
      'audit',
      ...Object.keys(SCENARIOS),
    ]),
  )
  .option('--seconds <number>', 'the length of one round', positive, 1)
  .option('--rounds <number>', 'rounds for each figure, which is their median', positive, 3)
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
  const nodeFlags = options.profile ? ['--cpu-prof', `--cpu-prof-dir=${options.profile}`] : [];
  const servers = new Map();
  for (const target of options.targets) {
    if (!scenarios.some((name) => SCENARIOS[name].kinds.includes(TARGETS[target].kind))) continue;
    try {
      servers.set(target, { ...(await TARGETS[target].start(source, nodeFlags)), answered: 0 });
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
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const { rounds, seconds } = options;
console.log(`Node ${process.version}, ${availableParallelism()} cores, medians of ${rounds} × ${seconds} s`);
if (options.scenarios.includes('start'))
  record('start', 'Start', await measureStart(options.targets, options));
if (options.scenarios.includes('openapi'))
  record('openapi', "GitHub's OpenAPI description", await measureOpenApi(options.targets, options));
if (options.scenarios.includes('folder'))
  record('folder', 'A folder of 50,000 files', await measureFolder(options.targets, options));
if (options.scenarios.includes('huge'))
  record('huge', 'A 50 MB result', await measureHuge(options.targets, options));
if (options.scenarios.includes('huge-id'))
  record(
    'huge-id',
    'The same with a 19-digit number',
    await measureHuge(options.targets, options, '9223372036854775807'),
  );
if (options.scenarios.includes('idle'))
  record('idle', '1,000 idle sessions with their streams', await measureIdle(options.targets, options));
if (options.scenarios.includes('search'))
  record('search', 'search_tools over 10,000 tools', await measureSearch(options.targets, options));
if (options.scenarios.includes('audit'))
  record('audit', 'An audit log of a million records', await measureAudit(options.targets, options));
for (const sourceName of Object.keys(SOURCES)) {
  const scenarios = options.scenarios.filter((name) => SCENARIOS[name]?.source === sourceName);
  if (scenarios.length > 0) await runOnSource(sourceName, scenarios);
}
printGoals(results);
process.exit();
