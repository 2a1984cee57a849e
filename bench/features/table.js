import { format, printRow } from '../report.js';
import { COLUMNS } from './interfaces.js';

const WORST = 12;

function printTable(title, cells, scale) {
  console.log();
  printRow(title, Object.keys(COLUMNS));
  for (const feature of new Set(cells.map((cell) => cell.feature))) {
    const own = cells.filter((cell) => cell.feature === feature);
    const shown = (column) => own.find((cell) => cell.column === column)?.ms[scale];
    printRow(
      `  ${feature}`,
      Object.keys(COLUMNS).map((column) => (shown(column) ? format(shown(column)) : '')),
    );
  }
}

/** Each feature once, with the interface in which it fares worst. `gapOf(cell)` is `[ms, yardstick, ratio]`. */
function printWorst(title, headings, cells, gapOf) {
  const ranked = cells.map((cell) => ({ ...cell, gap: gapOf(cell) })).sort((a, b) => b.gap[2] - a.gap[2]);
  const firsts = ranked.filter(
    ({ feature }, index) => ranked.findIndex((cell) => cell.feature === feature) === index,
  );
  console.log();
  printRow(title, headings);
  for (const { feature, column, gap } of firsts.slice(0, WORST))
    printRow(`  ${feature} (${column})`, gap.map(format));
}

/** A cell is `{ feature, column, grows, ms: [usual, large] }`. `nodeMs` is what an empty Node program takes. */
export function printFeatures(target, cells, nodeMs) {
  printTable(`${target}: ms at the usual size`, cells, 0);
  printTable(`${target}: ms at ten times that`, cells, 1);
  const ours = cells.filter(({ column }) => column !== 'direct');
  const directOf = ({ feature }) =>
    cells.find((cell) => cell.feature === feature && cell.column === 'direct');
  const overDirect = (cell) => {
    const directMs = directOf(cell).ms[1] + (cell.column === 'CLI' ? nodeMs : 0);
    return [cell.ms[1], directMs, cell.ms[1] / directMs];
  };
  printWorst(
    `Worst beside direct (CLI: plus Node's ${Math.round(nodeMs)} ms)`,
    ['ten times', 'direct', '×'],
    ours.filter(directOf),
    overDirect,
  );
  const growth = ({ ms: [usual, large] }) => [large, usual, large / usual];
  const headings = ['ten times', 'usual', '×'];
  printWorst(
    'Worst growth, where the input grows tenfold',
    headings,
    ours.filter(({ grows }) => grows),
    growth,
  );
  printWorst(
    'Worst growth, where only the install does',
    headings,
    ours.filter(({ grows }) => !grows),
    growth,
  );
}
