import { safeJson, safeLine } from '../core/safe-text.ts';
import type { SluiceClient } from '../surfaces/client.ts';
import { type AuditFilters, AuditRecord, listAudit } from './audit.operations.ts';

export type ExportFormat = 'jsonl' | 'csv';

/** The text of an export, oldest record first, in pieces. Each says how many records it holds. */
export async function* exportAudit(
  client: SluiceClient,
  filters: AuditFilters,
  format: ExportFormat,
): AsyncGenerator<{ text: string; records: number }> {
  let textOf = (records: AuditRecord[]): string => records.map((record) => `${safeJson(record)}\n`).join('');
  if (format === 'csv') {
    const { stringify } = await import('csv-stringify/sync');
    const columns = Object.keys(AuditRecord.shape);
    const options = {
      columns,
      // Agents and sources choose some of these names, and a spreadsheet would run one that starts with "=".
      escape_formulas: true,
      cast: { string: (text: string): string => safeLine(text).trim() },
      quoted_match: /[;\t]/,
    };
    textOf = (records) => stringify(records, options);
    yield { text: stringify([columns]), records: 0 };
  }
  for await (const records of client.pages(listAudit, { ...filters, order: 'oldest' })) {
    yield { text: textOf(records), records: records.length };
  }
}
