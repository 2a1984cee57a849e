import { type Columns, columns, defineMigration } from '@sluice/database';
import { Table } from 'typeorm';

const SUBJECT: Columns = {
  id: 'text key',
  workspace: 'text',
  agentId: 'text',
  agent: 'text',
  ownerId: 'text',
  owner: 'text',
  sourceId: 'text',
  source: 'text',
  tool: 'text',
  covers: 'text',
  profile: 'text',
};

export const createApprovals = defineMigration('CreateApprovals1798848060000', async (runner) => {
  await runner.createTable(
    new Table({
      name: 'registry_approvals',
      columns: columns({
        ...SUBJECT,
        sourceTool: 'text',
        fingerprint: 'text?',
        argumentsBytes: 'integer',
        status: 'text',
        createdAt: 'text',
        expiresAt: 'text',
        decidedBy: 'text?',
        decidedAt: 'text?',
        span: 'text?',
        standingId: 'text?',
        reason: 'text?',
        // Last, so that SQLite reaches the other columns without reading past it.
        argumentsJson: 'text?',
      }),
      indices: [
        { name: 'registry_approvals_by_call', columnNames: ['fingerprint'] },
        { name: 'registry_approvals_by_status', columnNames: ['status', 'workspace', 'agentId'] },
      ],
    }),
  );
  await runner.createTable(
    new Table({
      name: 'registry_standing_approvals',
      columns: columns({ ...SUBJECT, decidedBy: 'text', decidedAt: 'text', expiresAt: 'text?' }),
      indices: [{ name: 'registry_standing_by_call', columnNames: ['agentId', 'sourceId'] }],
    }),
  );
});
