import { Module } from '@nestjs/common';
import { provideDatabase, type Schema } from '@sluice/database';
import { AuditBaseRow, AuditDigestRow, AuditHeadRow, AuditRow } from './audit.row.ts';
import { AuditController } from './audit.controller.ts';
import { AuditReader } from './audit-reader.ts';
import { AuditSummarizer } from './audit-summarizer.ts';
import { AuditWriter } from './audit-writer.ts';
import { AuditVerifier } from './audit-verifier.ts';
import { Chains } from './chains.ts';
import { DigestSweep } from './digest-sweep.ts';
import { Digests } from './digests.ts';
import { Retention } from './retention.ts';
import { createAudit } from './create-audit.migration.ts';

// A database of its own: every call waits for a commit here, and must not wait for a disk flush or a large listing.
export const auditSchema: Schema = {
  name: 'audit',
  service: 'registry',
  entities: [AuditRow, AuditHeadRow, AuditBaseRow, AuditDigestRow],
  migrations: [createAudit],
  skipDiskFlush: true,
};

@Module({
  controllers: [AuditController],
  providers: [
    provideDatabase(auditSchema),
    Chains,
    AuditReader,
    AuditWriter,
    AuditVerifier,
    AuditSummarizer,
    Digests,
    DigestSweep,
    Retention,
  ],
  exports: [AuditWriter],
})
export class AuditModule {}
