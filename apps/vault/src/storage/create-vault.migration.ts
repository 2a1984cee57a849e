import { columns, defineMigration } from '@sluice/database';
import { Table } from 'typeorm';

export const createVault = defineMigration('CreateVault1798848000000', async (runner) => {
  await runner.createTable(
    new Table({
      name: 'vault_keys',
      columns: columns({ workspace: 'text key', version: 'integer key', rootKeyId: 'text', sealed: 'text' }),
    }),
  );
  await runner.createTable(
    new Table({
      name: 'vault_replicas',
      columns: columns({ address: 'text key' }),
    }),
  );
  await runner.createTable(
    new Table({
      name: 'vault_secrets',
      columns: columns({
        workspace: 'text key',
        sourceId: 'text key',
        ownerId: 'text key',
        destinationHash: 'text key',
        name: 'text key',
        keyVersion: 'integer',
        sealed: 'text',
      }),
      indices: [{ name: 'vault_secrets_by_key', columnNames: ['workspace', 'keyVersion'] }],
    }),
  );
});
