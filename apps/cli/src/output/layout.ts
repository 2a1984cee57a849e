import { safeLine, safeText } from '@sluice/contracts';
import { paint, type Tone } from './style.ts';

export type Cell = string | { text: string; tone: Tone };
export type Field = [label: string, value: string | null | undefined];

const GAP = '  ';

/** Aligned columns. Cells may hold outside text. A column that is empty in every row is left out. */
export function table<Row>(rows: readonly Row[], columns: Record<string, (row: Row) => Cell>): string {
  const filled = Object.entries(columns)
    .map(([heading, cellOf]) => ({ heading, cells: rows.map(cellOf) }))
    .filter(({ cells }) => cells.some((cell) => cell !== ''))
    .map(({ heading, cells }) => aligned([{ text: heading.toUpperCase(), tone: 'dim' }, ...cells]));
  return Array.from({ length: rows.length + 1 }, (_, line) =>
    filled
      .map((column) => column[line])
      .join(GAP)
      .trimEnd(),
  ).join('\n');
}

/** Indented labels with their values, which may be outside text of several lines. Empty ones are left out. */
export function fields(all: Field[]): string[] {
  const filled = all.filter((field): field is [string, string] => Boolean(field[1]));
  const width = Math.max(...filled.map(([label]) => label.length));
  return filled.flatMap(([label, value]) =>
    safeText(value)
      .trimEnd()
      .split('\n')
      .map((line, index) => GAP + paint('dim', (index === 0 ? label : '').padEnd(width)) + GAP + line),
  );
}

/** Names separated by commas, in lines that fit beside a label. */
export function wrapNames(names: string[], width: number = 68): string {
  const lines: string[] = [];
  for (const name of names.map(safeLine)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + name.length + 2 < width) lines[lines.length - 1] += `, ${name}`;
    else lines.push(name);
  }
  return lines.join(',\n');
}

function aligned(cells: Cell[]): string[] {
  const texts = cells.map((cell) => safeLine(typeof cell === 'string' ? cell : cell.text));
  const width = texts.reduce((widest, text) => Math.max(widest, text.length), 0);
  return texts.map((text, index) => {
    const cell = cells[index]!;
    return (typeof cell === 'string' ? text : paint(cell.tone, text)) + ' '.repeat(width - text.length);
  });
}
