import * as access from '../access/access.operations.ts';
import * as approvals from '../approvals/approval.operations.ts';
import * as webhook from '../approvals/webhook.operations.ts';
import * as audit from '../audit/audit.operations.ts';
import type { Operation } from '../core/operation.ts';
import * as libraries from '../libraries/library.operations.ts';
import * as clients from '../oauth/client.operations.ts';
import * as sso from '../people/sso.operations.ts';
import * as folders from '../sources/folder.operations.ts';
import * as imports from '../sources/import.operations.ts';
import * as review from '../sources/review.operations.ts';
import * as permissions from '../permissions/permission.operations.ts';
import * as people from '../people/people.operations.ts';
import * as signIn from '../people/sign-in.operations.ts';
import * as profiles from '../sign-ins/profile.operations.ts';
import * as signInApps from '../sign-ins/sign-in-app.operations.ts';
import * as sourceSignIns from '../sign-ins/source-sign-in.operations.ts';
import * as sources from '../sources/source.operations.ts';
import * as search from '../tools/search.operations.ts';
import * as tools from '../tools/tool.operations.ts';
import * as vault from '../vault/vault.operations.ts';

/** Every operation that a `*.operations.ts` file exports. All public surfaces are made from this list. */
export const OPERATIONS: readonly Operation[] = [
  sources,
  review,
  sourceSignIns,
  signInApps,
  imports,
  folders,
  libraries,
  tools,
  search,
  permissions,
  approvals,
  webhook,
  access,
  clients,
  people,
  sso,
  profiles,
  signIn,
  audit,
  vault,
]
  .flatMap((file): unknown[] => Object.values(file))
  .filter((value): value is Operation => typeof value === 'object' && 'http' in value!);
