import { columns, defineMigration } from '@sluice/database';
import { Table } from 'typeorm';

export const createSignIns = defineMigration('CreateSignIns1798848000200', async (runner) => {
  await runner.createTable(
    new Table({
      name: 'auth_sign_ins',
      columns: columns({
        id: 'text key',
        workspace: 'text',
        sourceId: 'text',
        personId: 'text',
        profileKey: 'text',
        profile: 'text?',
        terms: 'text',
        createdAt: 'text',
        endedBecause: 'text?',
        version: 'integer',
        leaseOwner: 'text?',
        leaseRenewedAt: 'text',
      }),
      indices: [
        {
          name: 'auth_sign_ins_by_account',
          columnNames: ['workspace', 'personId', 'profileKey', 'sourceId'],
          isUnique: true,
        },
      ],
    }),
  );
  await runner.createTable(
    new Table({
      name: 'auth_sign_in_attempts',
      columns: columns({
        sourceId: 'text key',
        personId: 'text key',
        profileKey: 'text key',
        id: 'text',
        workspace: 'text',
        slug: 'text',
        profile: 'text?',
        credentialId: 'text',
        terms: 'text',
        redirectUri: 'text',
        ticketHash: 'text?',
        stateHash: 'text?',
        browserHash: 'text?',
        status: 'text',
        error: 'text?',
        expiresAt: 'text',
      }),
      indices: [{ name: 'auth_sign_in_attempts_by_state', columnNames: ['stateHash'] }],
    }),
  );
  await runner.createTable(
    new Table({
      name: 'auth_sign_in_clients',
      columns: columns({
        workspace: 'text key',
        issuer: 'text key',
        registeredFor: 'text key',
        client: 'text',
        loopbackOnly: 'boolean',
        createdAt: 'text',
        expiresAt: 'text?',
      }),
    }),
  );
});
