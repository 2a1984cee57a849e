import { TARGETS } from './targets.js';

const CALLS = { figure: 'perSecond', rivals: ['legacy', 'shared', 'modern'], best: Math.max, atLeast: 4 };
const MEDIAN = { figure: 'medianMs', rivals: ['legacy-1', 'modern-1'], best: Math.min, atMost: 1 };

/** A ratio is taken against the best figure of any peer, in any era and with any use of sessions. */
const GOALS = [
  ...['legacy', 'shared', 'modern'].map((scenario) => ({ ...CALLS, scenario })),
  { ...CALLS, scenario: 'crowd', rivals: [...CALLS.rivals, 'crowd'] },
  ...['legacy-1', 'modern-1', 'rest-1'].map((scenario) => ({ ...MEDIAN, scenario })),
  ...['rest', 'http'].map((scenario) => ({ ...CALLS, scenario, atLeast: undefined })),
  { scenario: 'api', figure: 'perSecond', beside: 'http', atLeast: 0.8 },
  { scenario: 'start', figure: 'readyMs', atMost: 2000 },
  { scenario: 'start', figure: 'idleMb', atMost: 200 },
  { scenario: 'openapi', figure: 'readyMs', atMost: 5000 },
  { scenario: 'openapi', figure: 'peakMb', atMost: 500 },
  { scenario: 'openapi', figure: 'worstMs' },
  { scenario: 'folder', figure: 'overRipgrep', atMost: 1.5 },
  ...['huge', 'huge-id'].flatMap((scenario) => [
    { scenario, figure: 'overDirect', atMost: 3 },
    { scenario, figure: 'overSize', atMost: 6 },
  ]),
  { scenario: 'idle', figure: 'addedMb', atMost: 50 },
  ...['chartsMs', 'filterMs'].map((figure) => ({ scenario: 'audit', figure, atMost: 1000 })),
  { scenario: 'console', figure: 'usableMs', atMost: 1000 },
  ...['readMs', 'writeMs'].map((figure) => ({ scenario: 'library', figure, atMost: 5 })),
  ...['searchMs', 'treeMs'].map((figure) => ({ scenario: 'library', figure, atMost: 50 })),
  { scenario: 'aged', figure: 'overFresh', atLeast: 0.9 },
  { scenario: 'http', figure: 'perSecond', beside: 'legacy', atLeast: 0.7 },
  { scenario: 'list', figure: 'perSecond', rivals: ['list'], best: Math.max, atLeast: 4 },
  { scenario: 'cli', figure: 'medianMs', atMost: 300 },
  { scenario: 'sources', figure: 'readyMs', atMost: 3000 },
  { scenario: 'sources', figure: 'commandMs', atMost: 300 },
  { scenario: 'search', figure: 'medianMs', atMost: 10 },
];

const HEADINGS = {
  perSecond: 'per second',
  medianMs: 'median ms',
  cpuUs: 'CPU µs each',
  readyMs: 'ready ms',
  idleMb: 'idle MB',
  peakMb: 'peak MB',
  usableMs: 'usable ms',
  pageCpuMs: 'page CPU ms',
  scriptKb: 'script kB',
  chartsMs: 'charts ms',
  filterMs: 'filter ms',
  worstMs: 'worst ms',
  ripgrepMs: 'ripgrep ms',
  grepMs: 'grep ms',
  overRipgrep: '× ripgrep',
  readMs: 'read ms',
  writeMs: 'write ms',
  writeCpuMs: 'write CPU ms',
  appendCpuMs: 'append CPU',
  sectionCpuMs: 'section CPU',
  searchMs: 'search ms',
  treeMs: 'tree ms',
  directMs: 'direct ms',
  overDirect: '× direct',
  addedMb: 'added MB',
  overSize: '× its size',
  overFresh: '× a new one',
  connectedMs: 'connected ms',
  firstListMs: '1st list ms',
  commandMs: 'command ms',
  belowMs: 'below ms',
  pastMs: 'past ms',
  earlyPerSecond: 'early rate',
  latePerSecond: 'late rate',
  earlyMb: 'early MB',
  lateMb: 'late MB',
  earlyFiles: 'early files',
  lateFiles: 'late files',
  earlyProcesses: 'early procs',
  lateProcesses: 'late procs',
};

function format(value) {
  return value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 2 : 0 });
}

function printRow(label, cells, note = '') {
  console.log(`${label.padEnd(52)}${cells.map((cell) => cell.padStart(13)).join('')}  ${note}`.trimEnd());
}

function cpuByProcess(row) {
  const busy = Object.entries(row).filter(([key, value]) => key.startsWith('cpu:') && value > row.cpuUs / 50);
  if (busy.length < 2) return '';
  return busy.map(([key, value]) => `${key.slice('cpu:'.length)} ${Math.round(value)}`).join(', ');
}

export function printScenario(title, rows) {
  const figures = Object.keys(HEADINGS).filter((figure) => rows.some((row) => figure in row));
  console.log();
  printRow(
    title,
    figures.map((figure) => HEADINGS[figure]),
  );
  for (const row of rows) {
    const cells = row.error ? [] : figures.map((figure) => format(row[figure]));
    printRow(
      `  ${[row.target, row.label].filter(Boolean).join(': ')}`,
      cells,
      row.error ? `failed: ${row.error}` : cpuByProcess(row),
    );
  }
}

function valueOf({ scenario, figure, rivals, best, beside }, target, results) {
  const own = results[scenario]?.find((row) => row.target === target)?.[figure];
  if (own === undefined || !(rivals || beside)) return own;
  if (beside) return own / valueOf({ scenario: beside, figure }, target, results) || undefined;
  const peers = rivals
    .flatMap((rival) => results[rival] ?? [])
    .filter((row) => TARGETS[row.target].kind === 'peer' && !row.error);
  return peers.length > 0 ? own / best(...peers.map((row) => row[figure])) : undefined;
}

function yardstickOf({ rivals, beside }) {
  if (beside) return ` / that of ${beside}`;
  return rivals ? " / the best peer's" : '';
}

function verdictOf({ atLeast, atMost }, value) {
  if (value === undefined) return '';
  if (atLeast) return `at least ${atLeast}: ${value >= atLeast ? 'met' : 'MISSED'}`;
  return atMost ? `at most ${format(atMost)}: ${value <= atMost ? 'met' : 'MISSED'}` : '';
}

export function printGoals(results) {
  console.log();
  printRow('Goals, for Sluice in one process', ['sluice', 'split']);
  for (const goal of GOALS) {
    const values = ['sluice', 'split'].map((target) => valueOf(goal, target, results));
    if (values.every((value) => value === undefined)) continue;
    printRow(
      `  ${goal.scenario}: ${HEADINGS[goal.figure]}${yardstickOf(goal)}`,
      values.map((value) => (value === undefined ? '' : format(value))),
      verdictOf(goal, values[0]),
    );
  }
}
