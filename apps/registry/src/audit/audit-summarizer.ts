import { Injectable } from '@nestjs/common';
import {
  type AuditSummary,
  type InputOf,
  MAX_SUMMARY_STEPS,
  type NamedFigures,
  SluiceError,
  type summarizeAudit,
} from '@sluice/contracts';
import { Digests } from './digests.ts';
import { bearingOf, Figures } from './figures.ts';
import type { Tallies } from './tallies.ts';

const MINUTE_MS = 60_000;
const MINUTES_A_DAY = 1440;
const MAX_SUMMARY_MS = 8000;
// A refused call may name a source that never existed, so there is no end to the names.
const MAX_NAMES = 5000;

type Query = InputOf<typeof summarizeAudit>['input'];

@Injectable()
export class AuditSummarizer {
  constructor(private readonly digests: Digests) {}

  async summarize(workspace: string, query: Query): Promise<AuditSummary> {
    const summary = new Summary(query);
    const stopAt = performance.now() + MAX_SUMMARY_MS;
    const period = { since: timeOf(summary.first), until: timeOf(summary.end) };
    for await (const stretch of this.digests.walk(workspace, { order: 'newest', ...period })) {
      if (performance.now() > stopAt)
        throw new SluiceError(
          'timeout',
          'The calls are still being counted. Try again, or ask for a shorter period.',
        );
      if (stretch.inPeriod) summary.add(stretch.tallies() ?? (await this.digests.make(workspace, stretch)));
    }
    return summary.read();
  }
}

type Groups = Map<string | null, Figures>;

class Summary {
  /** The first minute, and the one after the last. */
  readonly first: number;
  readonly end: number;
  private readonly total = new Figures();
  private readonly steps: Figures[];
  private readonly sources: Groups = new Map();
  private readonly agents: Groups = new Map();

  constructor(private readonly query: Query) {
    const { since, until, stepMinutes } = query;
    this.end = Math.ceil((until ? Date.parse(until) : Date.now() + 1) / MINUTE_MS);
    this.first = since ? Math.floor(Date.parse(since) / MINUTE_MS) : this.end - MINUTES_A_DAY;
    const minutes = this.end - this.first;
    if (minutes <= 0)
      throw new SluiceError('invalid_input', 'since: Give a time before the end of the period.');
    const shortest = Math.ceil(minutes / MAX_SUMMARY_STEPS);
    if (stepMinutes < shortest) {
      const cause = `A period may have ${MAX_SUMMARY_STEPS} steps, so give at least ${shortest} for this one.`;
      throw new SluiceError('invalid_input', `stepMinutes: ${cause}`);
    }
    this.steps = Array.from({ length: Math.ceil(minutes / stepMinutes) }, () => new Figures());
  }

  add(tallies: Tallies): void {
    const { counts } = tallies;
    const ranks = tallies.values('rank');
    const steps = tallies
      .values('minute')
      .map((minute) =>
        minute < this.end
          ? this.steps[Math.floor((minute - this.first) / this.query.stepMinutes)]
          : undefined,
      );
    const sources = groupsOf(this.sources, tallies.values('source'));
    const agents = groupsOf(this.agents, tallies.values('agent'));
    const [minuteAt, sourceAt, agentAt] = [
      tallies.places('minute'),
      tallies.places('source'),
      tallies.places('agent'),
    ];
    const [outcomeAt, rankAt] = [tallies.places('outcome'), tallies.places('rank')];
    const bearings = tallies.values('outcome').map(bearingOf);
    for (const at of tallies.matching(this.query)) {
      const step = steps[minuteAt[at]!];
      const rank = ranks[rankAt[at]!] ?? null;
      if (!step || rank === null) continue;
      const bearing = bearings[outcomeAt[at]!]!;
      const count = counts[at]!;
      this.total.add(bearing, rank, count);
      step.add(bearing, rank, count);
      sources(sourceAt[at]!).add(bearing, rank, count);
      agents(agentAt[at]!).add(bearing, rank, count);
    }
  }

  read(): AuditSummary {
    return {
      total: this.total.read(),
      steps: this.steps.map((step, at) => ({
        start: timeOf(this.first + at * this.query.stepMinutes),
        ...step.read(),
      })),
      sources: busiestFirst(this.sources),
      agents: busiestFirst(this.agents),
    };
  }
}

/** Finds a name's figures by its place among `names`. */
function groupsOf(groups: Groups, names: (string | null)[]): (place: number) => Figures {
  const found = names.map((): Figures | undefined => undefined);
  return (place) => (found[place] ??= groupOf(groups, names[place] ?? null));
}

function groupOf(groups: Groups, name: string | null): Figures {
  if (groups.size >= MAX_NAMES && !groups.has(name)) name = null;
  return groups.get(name) ?? groups.set(name, new Figures()).get(name)!;
}

function busiestFirst(groups: Groups): NamedFigures[] {
  return Array.from(groups, ([name, figures]) => ({ name, ...figures.read() })).sort(
    (a, b) => b.calls - a.calls || (a.name ?? '').localeCompare(b.name ?? ''),
  );
}

function timeOf(minute: number): string {
  return new Date(minute * MINUTE_MS).toISOString();
}
