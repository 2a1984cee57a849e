import { DEFAULT_WORKSPACE, FIRST_LIBRARY, LibraryConfig } from '@sluice/contracts';
import { defineMigration } from '@sluice/database';
import { newId } from '@sluice/runtime';
import { trustDigestOf } from './trust.ts';

/** A migration runs once, however many replicas start, and so a library that is removed stays removed. */
export const createFirstLibrary = defineMigration('CreateFirstLibrary1798848000100', async ({ manager }) => {
  const config = LibraryConfig.parse({ type: 'library' });
  await manager.sql`
    INSERT INTO registry_sources
      (id, workspace, slug, version, config, enabled, "addedBy", "trustedDigest", "createdAt", status)
    VALUES (${newId('source')}, ${DEFAULT_WORKSPACE}, ${FIRST_LIBRARY}, 1, ${JSON.stringify(config)}, TRUE,
      '(first start)', ${trustDigestOf(config)}, ${new Date().toISOString()}, 'untested')`;
});
