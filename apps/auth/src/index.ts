import { Module } from '@nestjs/common';
import { messageService, replicaCheck, type StartService } from '@sluice/bus';
import { provideDatabase } from '@sluice/database';
import { AgentAccessController } from './agents/agent-access.controller.ts';
import { AgentsController } from './agents/agents.controller.ts';
import { Agents } from './agents/agents.ts';
import { DeparturesController } from './agents/departures.controller.ts';
import { ProposerGrantsController } from './agents/proposer-grants.controller.ts';
import { Authenticator } from './credentials/authenticator.ts';
import { CredentialsController } from './credentials/credentials.controller.ts';
import { Keys } from './credentials/keys.ts';
import { LastUseController } from './credentials/last-use.controller.ts';
import { Invitations } from './links/invitations.ts';
import { LinkUses } from './links/link-uses.ts';
import { LinksController } from './links/links.controller.ts';
import { Links } from './links/links.ts';
import { Connections } from './oauth/connections.ts';
import { Consents } from './oauth/consents.ts';
import { OAuthEndpoints } from './oauth/oauth-endpoints.ts';
import { OAuthController } from './oauth/oauth.controller.ts';
import { FirstOwner } from './people/first-owner.ts';
import { Members } from './people/members.ts';
import { PeopleController } from './people/people.controller.ts';
import { ProfilesController } from './profiles/profiles.controller.ts';
import { Passwords } from './sign-in/passwords.ts';
import { Sessions } from './sign-in/sessions.ts';
import { SignInController } from './sign-in/sign-in.controller.ts';
import { Visitors } from './sign-in/visitors.ts';
import { SIGN_IN_CONTROLLERS, SIGN_IN_PROVIDERS } from './sign-ins/parts.ts';
import { SsoSettings } from './sso/sso-settings.ts';
import { SsoSignIn } from './sso/sso-sign-in.ts';
import { SsoController } from './sso/sso.controller.ts';
import { AuthRevision } from './storage/auth-revision.ts';
import { schema } from './storage/schema.ts';

@Module({
  imports: [replicaCheck('auth')],
  controllers: [
    AgentAccessController,
    AgentsController,
    DeparturesController,
    ProposerGrantsController,
    CredentialsController,
    LastUseController,
    OAuthController,
    SsoController,
    PeopleController,
    ProfilesController,
    LinksController,
    SignInController,
    ...SIGN_IN_CONTROLLERS,
  ],
  providers: [
    provideDatabase(schema),
    AuthRevision,
    Agents,
    Authenticator,
    Keys,
    Connections,
    Consents,
    OAuthEndpoints,
    SsoSettings,
    SsoSignIn,
    FirstOwner,
    Members,
    Invitations,
    Links,
    LinkUses,
    Passwords,
    Sessions,
    Visitors,
    ...SIGN_IN_PROVIDERS,
  ],
})
class AuthModule {}

export const start: StartService = messageService(AuthModule);
