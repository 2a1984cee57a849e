import { format, HEADINGS, printRow } from './report.js';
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
  ...['console-usual', 'console'].map((scenario) => ({ scenario, figure: 'usableMs', atMost: 1000 })),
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

export function printGoals(results, targets) {
  const columns = [
    'sluice',
    ...targets.filter((name) => name !== 'sluice' && TARGETS[name].kind === 'sluice'),
  ];
  console.log();
  printRow('Goals, for Sluice in one process', columns);
  for (const goal of GOALS) {
    const values = columns.map((target) => valueOf(goal, target, results));
    if (values.every((value) => value === undefined)) continue;
    printRow(
      `  ${goal.scenario}: ${HEADINGS[goal.figure]}${yardstickOf(goal)}`,
      values.map((value) => (value === undefined ? '' : format(value))),
      verdictOf(goal, values[0]),
    );
  }
}
