import { columns, createRevisionTable, defineMigration } from '@sluice/database';
import { Table } from 'typeorm';

export const createAuth = defineMigration('CreateAuth1798848000000', async (runner) => {
  await createRevisionTable(runner, 'auth_revision');
  await runner.createTable(
    new Table({
      name: 'auth_people',
      columns: columns({
        id: 'text key',
        name: 'text',
        nameKey: 'text',
        passwordHash: 'text?',
        ssoIdentity: 'text?',
        createdAt: 'text',
      }),
      indices: [
        { name: 'auth_people_by_name', columnNames: ['nameKey'], isUnique: true },
        { name: 'auth_people_by_sso', columnNames: ['ssoIdentity'], isUnique: true },
      ],
    }),
  );
  await runner.createTable(
    new Table({
      name: 'auth_links',
      columns: columns({
        id: 'text key',
        tokenHash: 'text',
        purpose: 'text',
        issuerId: 'text?',
        personId: 'text?',
        workspace: 'text?',
        role: 'text?',
        grants: 'text?',
        expiresAt: 'text',
      }),
      indices: [{ name: 'auth_links_by_hash', columnNames: ['tokenHash'], isUnique: true }],
    }),
  );
  await runner.createTable(
    new Table({
      name: 'auth_attempts',
      columns: columns({ id: 'text key', used: 'bigint', endsAt: 'text' }),
    }),
  );
  await runner.createTable(
    new Table({
      name: 'auth_memberships',
      columns: columns({
        workspace: 'text key',
        personId: 'text key',
        role: 'text',
        grants: 'text',
        createdAt: 'text',
      }),
    }),
  );
  await runner.createTable(
    new Table({
      name: 'auth_default_profiles',
      columns: columns({ workspace: 'text key', profile: 'text' }),
    }),
  );
  await runner.createTable(
    new Table({
      name: 'auth_agents',
      columns: columns({
        id: 'text key',
        workspace: 'text',
        name: 'text',
        ownerId: 'text',
        grants: 'text',
        createdAt: 'text',
        lastUsedAt: 'text?',
      }),
      indices: [{ name: 'auth_agents_by_name', columnNames: ['workspace', 'name'], isUnique: true }],
    }),
  );
  await runner.createTable(
    new Table({
      name: 'auth_credentials',
      columns: columns({
        id: 'text key',
        kind: 'text',
        tokenHash: 'text',
        endsIn: 'text?',
        personId: 'text',
        agentId: 'text?',
        scope: 'text?',
        profile: 'text?',
        client: 'text?',
        createdAt: 'text',
        expiresAt: 'text?',
        revokedAt: 'text?',
        lastUsedAt: 'text?',
      }),
      indices: [
        { name: 'auth_credentials_by_hash', columnNames: ['tokenHash'], isUnique: true },
        { name: 'auth_credentials_by_agent', columnNames: ['agentId'] },
      ],
    }),
  );
});
