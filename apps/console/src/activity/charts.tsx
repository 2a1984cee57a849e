import { Paper } from '@mantine/core';
import type { AuditSummary, CallFigures } from '@sluice/contracts';
import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from 'react';
import { figure } from '../text/wording.ts';
import classes from './charts.module.css';
import { duration, share, stepLabel, stepLength } from './wording.ts';

interface Measure {
  title: string;
  /** Drawn over one another, so the tallest comes first. */
  bars: { field: keyof CallFigures; tone: 'main' | 'faint' | 'bad' }[];
  format: (value: number) => string;
  describe: (figures: CallFigures) => [headline: string, note: string];
}

const MEASURES: Measure[] = [
  {
    title: 'Calls',
    bars: [{ field: 'calls', tone: 'main' }],
    format: figure,
    describe: ({ calls, refused }) => [figure(calls), refused > 0 ? `${figure(refused)} refused` : ''],
  },
  {
    title: 'Errors',
    bars: [{ field: 'errors', tone: 'bad' }],
    format: figure,
    describe: ({ calls, errors }) => [figure(errors), errors > 0 ? `${share(errors, calls)} of calls` : ''],
  },
  {
    title: 'Latency',
    bars: [
      { field: 'p95Ms', tone: 'faint' },
      { field: 'medianMs', tone: 'main' },
    ],
    format: duration,
    describe: ({ medianMs, p95Ms }) => [
      duration(medianMs),
      p95Ms === null ? '' : `median; 95% within ${duration(p95Ms)}`,
    ],
  },
];

type ChartsProps = Pick<AuditSummary, 'total' | 'steps'> & { stepMinutes: number };

/** Each chart shows its figure for the whole period, or for the step that is pointed at in any of them. */
export function Charts(props: ChartsProps): ReactNode {
  const [pointed, point] = useState<number>();
  return MEASURES.map((measure) => (
    <Chart key={measure.title} {...props} {...measure} pointed={pointed} point={point} />
  ));
}

interface ChartProps extends ChartsProps, Measure {
  pointed: number | undefined;
  point: (step: number | undefined) => void;
}

function Chart({
  title,
  bars,
  format,
  describe,
  total,
  steps,
  stepMinutes,
  pointed,
  point,
}: ChartProps): ReactNode {
  const last = steps.length - 1;
  const current = Math.min(pointed ?? last, last);
  const labelOf = (step: number): string => stepLabel(steps[step]!.start, stepMinutes);
  const [headline, note] = describe(pointed === undefined ? total : steps[current]!);
  const top = roundUp(Math.max(...steps.map((step) => step[bars[0]!.field] ?? 0)));
  const pointWithin = (step: number): void => point(Math.max(0, Math.min(last, step)));
  const onPointer = ({ clientX, currentTarget }: PointerEvent): void => {
    const { left, width } = currentTarget.getBoundingClientRect();
    pointWithin(Math.floor(((clientX - left) / width) * steps.length));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: last }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    pointWithin(step);
  };
  return (
    <Paper component="section" aria-label={title} className={classes.chart}>
      <header>
        <h2>{title}</h2>
        <span>{pointed === undefined ? `A bar is ${stepLength(stepMinutes)}` : labelOf(current)}</span>
      </header>
      <p>
        <strong>{headline}</strong> {note}
      </p>
      <div className={classes.scale}>{format(top)}</div>
      <div
        role="slider"
        tabIndex={0}
        aria-label={`${title} over time`}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={current}
        aria-valuetext={`${labelOf(current)}: ${describe(steps[current]!).join(' ')}`}
        className={`${classes.plot} mantine-focus-auto`}
        onPointerDown={onPointer}
        onPointerMove={onPointer}
        onPointerLeave={({ pointerType }) => pointerType === 'mouse' && point(undefined)}
        onBlur={() => point(undefined)}
        onKeyDown={onKeyDown}
      >
        {steps.map((step, at) => (
          <div key={step.start} data-pointed={at === pointed || undefined}>
            {bars.map(({ field, tone }) =>
              step[field] ? (
                <i key={field} data-tone={tone} style={{ height: `${(100 * step[field]) / top}%` }} />
              ) : null,
            )}
          </div>
        ))}
      </div>
      <div className={classes.scale}>
        <span>{labelOf(0)}</span>
        <span>{labelOf(last)}</span>
      </div>
    </Paper>
  );
}

/** A round number for the top of the scale. */
function roundUp(value: number): number {
  if (value <= 10) return Math.max(1, value);
  const unit = 10 ** Math.floor(Math.log10(value)) / 2;
  return Math.ceil(value / unit) * unit;
}
