import { Module } from '@nestjs/common';
import { messageService, replicaCheck, type StartService } from '@sluice/bus';
import { provideDatabase } from '@sluice/database';
import { ApprovalReader } from './approvals/approval-reader.ts';
import { ApprovalsController } from './approvals/approvals.controller.ts';
import { Decisions } from './approvals/decisions.ts';
import { HeldCalls } from './approvals/held-calls.ts';
import { Sweeper } from './approvals/sweeper.ts';
import { WebhookController } from './approvals/webhook.controller.ts';
import { Webhook } from './approvals/webhook.ts';
import { AttachmentsController } from './attachments/attachments.controller.ts';
import { Attachments } from './attachments/attachments.ts';
import { IconDownloads } from './attachments/icon-downloads.ts';
import { AuditModule } from './audit/audit.module.ts';
import { FolderSync } from './folders/folder-sync.ts';
import { FoldersController } from './folders/folders.controller.ts';
import { Folders } from './folders/folders.ts';
import { HandEdits } from './folders/hand-edits.ts';
import { Keeper } from './folders/keeper.ts';
import { Keepership } from './folders/keepership.ts';
import { PermissionsController } from './permissions/permissions.controller.ts';
import { Permissions } from './permissions/permissions.ts';
import { PlacementsController } from './placement/placements.controller.ts';
import { Placements } from './placement/placements.ts';
import { SignInStatesController } from './sign-ins/sign-in-states.controller.ts';
import { CatalogController } from './sources/catalog.controller.ts';
import { Catalog } from './sources/catalog.ts';
import { ImportsController } from './sources/imports/imports.controller.ts';
import { Probes } from './sources/probes.ts';
import { ReviewsController } from './sources/review/reviews.controller.ts';
import { Reviews } from './sources/review/reviews.ts';
import { SourceSecrets } from './sources/secrets/source-secrets.ts';
import { SourceWriter } from './sources/source-writer.ts';
import { SourcesController } from './sources/sources.controller.ts';
import { Sources } from './sources/sources.ts';
import { RegistryRevision } from './storage/registry-revision.ts';
import { schema } from './storage/schema.ts';
import { WorkspacesController } from './workspaces/workspaces.controller.ts';
import { Workspaces } from './workspaces/workspaces.ts';

@Module({
  imports: [replicaCheck('registry'), AuditModule],
  controllers: [
    CatalogController,
    SignInStatesController,
    PermissionsController,
    PlacementsController,
    SourcesController,
    ReviewsController,
    ImportsController,
    FoldersController,
    AttachmentsController,
    WorkspacesController,
    ApprovalsController,
    WebhookController,
  ],
  providers: [
    provideDatabase(schema),
    RegistryRevision,
    Catalog,
    Permissions,
    Placements,
    Probes,
    SourceSecrets,
    SourceWriter,
    Sources,
    Reviews,
    HandEdits,
    FolderSync,
    Folders,
    Keeper,
    Keepership,
    Attachments,
    IconDownloads,
    Workspaces,
    HeldCalls,
    Decisions,
    ApprovalReader,
    Sweeper,
    Webhook,
  ],
})
class RegistryModule {}

export const start: StartService = messageService(RegistryModule);
