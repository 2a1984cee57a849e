import { once } from 'node:events';
import {
  type AuditFilters,
  type AuditRecord,
  exportAudit,
  type ExportFormat,
  getAuditRetention,
  listAudit,
  type Outcome,
  setAuditRetention,
  verifyAudit,
} from '@sluice/contracts';
import { type Command, Option } from 'commander';
import { durationInSeconds, wholeNumber } from '../input/values.ts';
import type { Cell } from '../output/layout.ts';
import { print, printList } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';
import { localTime, paint, type Tone } from '../output/style.ts';
import { connect } from '../server/connection.ts';
import { withFilters } from './audit-filters.ts';

const TONES: Partial<Record<Outcome, Tone>> = { ok: 'green', error: 'red' };

export function addAuditCommands(program: Command): void {
  const group = program.command('audit').description('read the record of calls and changes');
  withFilters(group.command('list'))
    .description('show the latest records, newest first')
    .option('--limit <count>', 'how many', wholeNumber(1, 1000), 50)
    .action(list);
  withFilters(group.command('export'))
    .description('print the records, oldest first')
    .addOption(
      new Option('--format <format>', 'JSON Lines or CSV').choices(['jsonl', 'csv']).default('jsonl'),
    )
    .action(exportAll);
  group.command('verify').description('check that no record was altered or removed').action(verify);
  group
    .command('retention')
    .description('show or set how long records are kept; older ones are deleted')
    .argument('[age]', 'such as 90d, or forever', (text) =>
      text === 'forever' ? null : durationInSeconds(text),
    )
    .action(retention);
}

async function list(
  { limit, ...filters }: AuditFilters & { limit: number },
  command: Command,
): Promise<void> {
  const { client } = await connect(command);
  const records: AuditRecord[] = [];
  for await (const page of client.pages(listAudit, { ...filters, limit, order: 'newest' })) {
    if (records.push(...page) >= limit) break;
  }
  const whenEmpty =
    Object.keys(filters).length > 0
      ? 'No record matches.'
      : 'Nothing is recorded yet. Every call and change will appear here.';
  printList(command, records.slice(0, limit), whenEmpty, {
    time: (record) => localTime(record.time),
    who: ({ agent, person }) => (agent === null ? person : `${agent} (${person})`),
    source: (record) => record.source ?? '',
    action: ({ tool, endpoint, target }) =>
      [tool, endpoint, target].filter((part) => part !== null).join(' '),
    outcome: outcomeOf,
    took: ({ durationMs }) => (durationMs === null ? '' : `${durationMs} ms`),
  });
}

async function exportAll(
  { format, ...filters }: AuditFilters & { format: ExportFormat },
  command: Command,
): Promise<void> {
  const { client } = await connect(command);
  for await (const { text } of exportAudit(client, filters, format)) {
    if (!process.stdout.write(text)) await once(process.stdout, 'drain');
  }
}

async function verify(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const verdict = await withProgress('Checking the audit log', client.call(verifyAudit, {}));
  const { intact, records, retired, faults } = verdict;
  print(command, verdict, () =>
    intact
      ? `${paint('green', '✓')} The audit log is intact. Records checked: ${records}.${retired > 0 ? ` Removed by retention: ${retired}.` : ''}`
      : [`${paint('red', '✗')} The audit log was tampered with.`, ...faults.map((fault) => `  ${fault}`)],
  );
  if (!intact) process.exitCode = 1;
}

async function retention(age: number | null | undefined, _flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const setting = await (age === undefined
    ? client.call(getAuditRetention, {})
    : client.call(setAuditRetention, { keepSeconds: age }));
  const { keepSeconds } = setting;
  print(
    command,
    setting,
    () => `Audit records are kept ${keepSeconds === null ? 'forever' : `for ${describeAge(keepSeconds)}`}.`,
  );
}

function describeAge(seconds: number): string {
  const [unit, value] =
    seconds % 86_400 === 0 ? (['day', seconds / 86_400] as const) : (['second', seconds] as const);
  return new Intl.NumberFormat('en', { style: 'unit', unit, unitDisplay: 'long' }).format(value);
}

function outcomeOf({ outcome, code }: AuditRecord): Cell {
  const text = code === null || code === outcome ? outcome : `${outcome}: ${code}`;
  return { text, tone: TONES[outcome] ?? 'yellow' };
}
