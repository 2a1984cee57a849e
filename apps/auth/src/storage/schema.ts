import type { Schema } from '@sluice/database';
import { AgentRow } from '../agents/agent.row.ts';
import { CountRow } from '../counts/count.row.ts';
import { CredentialRow } from '../credentials/credential.row.ts';
import { LinkRow } from '../links/link.row.ts';
import { createOAuth } from '../oauth/create-oauth.migration.ts';
import { RecordRow } from '../oauth/record.row.ts';
import { MembershipRow } from '../people/membership.row.ts';
import { PersonRow } from '../people/person.row.ts';
import { DefaultProfileRow } from '../profiles/default-profile.row.ts';
import { AttemptRow } from '../sign-ins/attempt.row.ts';
import { SignInClientRow } from '../sign-ins/client.row.ts';
import { createSignIns } from '../sign-ins/create-sign-ins.migration.ts';
import { SignInRow } from '../sign-ins/sign-in.row.ts';
import { createSso } from '../sso/create-sso.migration.ts';
import { SsoRow } from '../sso/sso.row.ts';
import { AuthRevisionRow } from './auth-revision.ts';
import { createAuth } from './create-auth.migration.ts';

export const schema: Schema = {
  name: 'auth',
  entities: [
    AuthRevisionRow,
    PersonRow,
    MembershipRow,
    AgentRow,
    CredentialRow,
    RecordRow,
    SsoRow,
    LinkRow,
    CountRow,
    DefaultProfileRow,
    SignInRow,
    AttemptRow,
    SignInClientRow,
  ],
  migrations: [createAuth, createOAuth, createSso, createSignIns],
  afterRestore: (manager) => manager.deleteAll(LinkRow),
};
