import { columns, createRevisionTable, defineMigration } from '@sluice/database';
import { Table } from 'typeorm';

export const createRegistry = defineMigration('CreateRegistry1798848000000', async (runner) => {
  await createRevisionTable(runner, 'registry_revision');
  await runner.createTable(
    new Table({ name: 'registry_workspaces', columns: columns({ slug: 'text key' }) }),
  );
  await runner.query(`INSERT INTO registry_workspaces (slug) VALUES ('default')`);
  await runner.createTable(
    new Table({
      name: 'registry_sources',
      columns: columns({
        id: 'text key',
        workspace: 'text',
        slug: 'text',
        version: 'integer',
        config: 'text',
        enabled: 'boolean',
        addedBy: 'text',
        proposer: 'text?',
        trustedDigest: 'text?',
        createdAt: 'text',
        status: 'text',
        diagnosis: 'text?',
        stderrTail: 'text?',
        observedAt: 'text?',
        listingDigest: 'text?',
        changesSince: 'text?',
        rulesDigest: 'text?',
      }),
      indices: [{ name: 'registry_sources_by_slug', columnNames: ['workspace', 'slug'], isUnique: true }],
    }),
  );
  await runner.createTable(
    new Table({
      name: 'registry_listings',
      columns: columns({ sourceId: 'text key', signIn: 'text key', reviewed: 'text', latest: 'text?' }),
    }),
  );
  await runner.createTable(
    new Table({
      name: 'registry_sign_in_states',
      columns: columns({
        sourceId: 'text key',
        signInId: 'text key',
        workspace: 'text',
        status: 'text',
        diagnosis: 'text?',
        observedAt: 'text?',
        listingDigest: 'text?',
        challenge: 'text?',
      }),
    }),
  );
  await runner.createTable(
    new Table({
      name: 'registry_placements',
      columns: columns({ sourceId: 'text key', connections: 'text key', host: 'text' }),
    }),
  );
  await runner.createTable(
    new Table({ name: 'registry_rules', columns: columns({ sourceId: 'text key', json: 'text' }) }),
  );
});
