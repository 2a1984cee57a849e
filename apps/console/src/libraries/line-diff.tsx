import { Button, Text, VisuallyHidden } from '@mantine/core';
import { type ReactNode, useMemo, useState } from 'react';
import { Exact } from '../text/exact.tsx';
import { counted } from '../text/wording.ts';
import { changesBetween, linesOf } from './line-changes.ts';
import classes from './line-diff.module.css';

const CONTEXT_LINES = 3;
const ROWS_AT_ONCE = 500;

interface DiffRow {
  kind: 'same' | 'removed' | 'added' | 'skipped';
  text: string;
}

/** The lines that differ, each with a few around it. */
export function LineDiff({ before, after }: { before: string; after: string }): ReactNode {
  const rows = useMemo(() => rowsOf(before, after), [before, after]);
  const [shown, show] = useState(ROWS_AT_ONCE);
  if (before === after) {
    return (
      <Text size="sm" c="dimmed">
        The text did not change.
      </Text>
    );
  }
  return (
    <>
      <div className={classes.diff}>
        {rows.slice(0, shown).map(({ kind, text }, at) => (
          <div key={at} data-kind={kind}>
            {(kind === 'added' || kind === 'removed') && <VisuallyHidden>{kind}: </VisuallyHidden>}
            <Exact>{text}</Exact>
          </div>
        ))}
      </div>
      {rows.length > shown && (
        <Button variant="default" onClick={() => show(shown + ROWS_AT_ONCE)}>
          Show more changes
        </Button>
      )}
    </>
  );
}

function rowsOf(before: string, after: string): DiffRow[] {
  const lines = linesOf(before);
  // A carriage return is shown only if one side has none, when it may be all that changed.
  const ending = before === '' || before.includes('\r') === after.includes('\r') ? /\r?\n?$/ : /\n$/;
  const rows: DiffRow[] = [];
  const add = (kind: DiffRow['kind'], some: string[]): void =>
    some.forEach((line) => rows.push({ kind, text: line.replace(ending, '') }));
  const addSame = (start: number, end: number, isLast: boolean): void => {
    const [head, tail] = [rows.length > 0 ? CONTEXT_LINES : 0, isLast ? 0 : CONTEXT_LINES];
    const skipped = end - start - head - tail;
    if (skipped <= 1) return add('same', lines.slice(start, end));
    add('same', lines.slice(start, start + head));
    add('skipped', [counted(skipped, 'unchanged line')]);
    add('same', lines.slice(end - tail, end));
  };
  let reached = 0;
  for (const change of changesBetween(lines, linesOf(after))) {
    addSame(reached, change.start, false);
    add('removed', lines.slice(change.start, change.end));
    add('added', change.lines);
    reached = change.end;
  }
  addSame(reached, lines.length, true);
  return rows;
}
