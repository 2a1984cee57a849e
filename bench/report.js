export const HEADINGS = {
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

export function format(value) {
  return value.toLocaleString('en', { maximumFractionDigits: value < 100 ? 2 : 0 });
}

export function printRow(label, cells, note = '') {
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
