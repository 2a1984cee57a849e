import type { Schema } from '@sluice/database';
import { In } from 'typeorm';
import { ApprovalRow, ERASED, OPEN } from '../approvals/approval.row.ts';
import { createApprovals } from '../approvals/create-approvals.migration.ts';
import { StandingApprovalRow } from '../approvals/standing-approval.row.ts';
import { AttachmentRow } from '../attachments/attachment.row.ts';
import { createFolders } from '../folders/create-folders.migration.ts';
import { FolderRow } from '../folders/folder.row.ts';
import { RulesRow } from '../permissions/rules.row.ts';
import { PlacementRow } from '../placement/placement.row.ts';
import { SignInStateRow } from '../sign-ins/sign-in-state.row.ts';
import { createFirstLibrary } from '../sources/create-first-library.migration.ts';
import { ListingRow } from '../sources/listing.row.ts';
import { SourceRow } from '../sources/source.row.ts';
import { WorkspaceRow } from '../workspaces/workspace.row.ts';
import { createRegistry } from './create-registry.migration.ts';
import { RegistryRevisionRow } from './registry-revision.ts';

export const schema: Schema = {
  name: 'registry',
  entities: [
    RegistryRevisionRow,
    WorkspaceRow,
    SourceRow,
    ListingRow,
    SignInStateRow,
    RulesRow,
    PlacementRow,
    AttachmentRow,
    FolderRow,
    ApprovalRow,
    StandingApprovalRow,
  ],
  migrations: [createRegistry, createApprovals, createFolders, createFirstLibrary],
  afterRestore: (manager) =>
    manager.update(ApprovalRow, { status: In(OPEN) }, { status: 'voided', ...ERASED }),
};
