import { Controller } from '@nestjs/common';
import { Handles } from '@sluice/bus';
import {
  appendAudit,
  type AuditRecord,
  type AuditRetention,
  type AuditSummary,
  type AuditVerdict,
  getAuditRetention,
  type InputOf,
  listAudit,
  type Page,
  setAuditRetention,
  SluiceError,
  summarizeAudit,
  verifyAudit,
} from '@sluice/contracts';
import { log } from '@sluice/runtime';
import { AuditReader } from './audit-reader.ts';
import { AuditSummarizer } from './audit-summarizer.ts';
import { AuditVerifier } from './audit-verifier.ts';
import { Retention } from './retention.ts';
import { AuditWriter } from './audit-writer.ts';

@Controller()
export class AuditController {
  constructor(
    private readonly reader: AuditReader,
    private readonly summarizer: AuditSummarizer,
    private readonly writer: AuditWriter,
    private readonly verifier: AuditVerifier,
    private readonly retention: Retention,
  ) {}

  @Handles(appendAudit)
  append({ workspace, entries }: InputOf<typeof appendAudit>): Promise<number> {
    return this.writer.append(workspace, entries).catch((error: unknown) => {
      log.error({ err: error }, 'the audit log cannot be written');
      throw new SluiceError('audit_unavailable', 'The audit log cannot be written.');
    });
  }

  @Handles(listAudit)
  list({ caller, input }: InputOf<typeof listAudit>): Promise<Page<AuditRecord>> {
    return this.reader.list(caller, input);
  }

  @Handles(summarizeAudit)
  summarize({ caller, input }: InputOf<typeof summarizeAudit>): Promise<AuditSummary> {
    return this.summarizer.summarize(caller.workspace, input);
  }

  @Handles(verifyAudit)
  verify({ caller }: InputOf<typeof verifyAudit>): Promise<AuditVerdict> {
    return this.verifier.verify(caller.workspace);
  }

  @Handles(getAuditRetention)
  getRetention({ caller }: InputOf<typeof getAuditRetention>): Promise<AuditRetention> {
    return this.retention.get(caller.workspace);
  }

  @Handles(setAuditRetention)
  setRetention({ caller, input }: InputOf<typeof setAuditRetention>): Promise<AuditRetention> {
    return this.retention.set(caller.workspace, input.keepSeconds);
  }
}
