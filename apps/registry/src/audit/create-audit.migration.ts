import { columns, defineMigration } from '@sluice/database';
import { Table } from 'typeorm';

export const createAudit = defineMigration('CreateAudit1798848000000', async (runner) => {
  await runner.createTable(
    new Table({
      name: 'audit_records',
      withoutRowid: true,
      columns: columns({
        workspace: 'text key',
        seq: 'bigint key',
        time: 'text',
        kind: 'text',
        agent: 'text?',
        person: 'text',
        credentialId: 'text',
        source: 'text?',
        tool: 'text',
        endpoint: 'text?',
        target: 'text?',
        outcome: 'text',
        code: 'text?',
        durationMs: 'integer?',
        argumentsHash: 'text',
        completes: 'bigint?',
        link: 'text',
      }),
      indices: [
        {
          name: 'audit_records_by_start',
          columnNames: ['workspace', 'completes'],
          where: 'completes IS NOT NULL',
        },
      ],
    }),
  );
  const position = { workspace: 'text key', seq: 'bigint', link: 'text', seal: 'text' } as const;
  await runner.createTable(new Table({ name: 'audit_heads', columns: columns(position) }));
  await runner.createTable(
    new Table({ name: 'audit_bases', columns: columns({ ...position, keepSeconds: 'bigint?' }) }),
  );
  await runner.createTable(
    new Table({
      name: 'audit_digests',
      columns: columns({
        workspace: 'text key',
        stretch: 'bigint key',
        earliest: 'text',
        latest: 'text',
        spanSeal: 'text',
        talliesSeal: 'text',
        // Last, so that SQLite reads the others without touching its pages.
        tallies: 'text',
      }),
    }),
  );
});
