import { Module } from '@nestjs/common';
import { messageService, type StartService } from '@sluice/bus';
import { ApprovalGate } from './approvals/approval-gate.ts';
import { ApprovalWaits } from './approvals/approval-waits.ts';
import { ApprovalsController } from './approvals/approvals.controller.ts';
import { Deciding } from './approvals/deciding.ts';
import { DecisionWatch } from './approvals/decision-watch.ts';
import { AuditLog } from './audit/audit-log.ts';
import { Identities } from './callers/identities.ts';
import { LastUses } from './callers/last-uses.ts';
import { SessionCookies } from './callers/session-cookies.ts';
import { RateLimiter } from './calls/rate-limiter.ts';
import { Relays } from './calls/relays.ts';
import { SourceCalls } from './calls/source-calls.ts';
import { Tools } from './calls/tools.ts';
import { Catalogs } from './catalog/catalogs.ts';
import { ConsoleRoutes } from './console/console.routes.ts';
import { FreshnessController } from './freshness/freshness.controller.ts';
import { Freshness } from './freshness/freshness.ts';
import { HttpServer } from './http/http-server.ts';
import { IconRoutes } from './http/icon.routes.ts';
import { PublicRoutes } from './http/public.routes.ts';
import { RestRoutes } from './http/rest.routes.ts';
import { Libraries } from './libraries/libraries.ts';
import { ApprovalElicitations } from './mcp/approval-elicitations.ts';
import { ChangeNotices } from './mcp/change-notices.ts';
import { Exchanges } from './mcp/exchanges.ts';
import { McpMethods } from './mcp/mcp-methods.ts';
import { McpRoutes } from './mcp/mcp.routes.ts';
import { ClientQuestions } from './mcp/client-questions.ts';
import { Completions } from './mcp/completions.ts';
import { NoticesController } from './mcp/notices.controller.ts';
import { SessionMethods } from './mcp/session-methods.ts';
import { SessionNews } from './mcp/session-news.ts';
import { SessionNotices } from './mcp/session-notices.ts';
import { SessionSubscriptions } from './mcp/session-subscriptions.ts';
import { Peers } from './replicas/peers.ts';
import { ReportsController } from './replicas/reports.controller.ts';
import { HttpDrain } from './stopping/http-drain.ts';
import { SessionStates } from './mcp/session-states.ts';
import { Guides } from './resources/guides.ts';
import { LateLists } from './resources/late-lists.ts';
import { ResourceLocator } from './resources/resource-locator.ts';
import { ResourceWatcher } from './resources/resource-watcher.ts';
import { Resources } from './resources/resources.ts';
import { Sessions } from './mcp/sessions.ts';
import { MetricsRoutes } from './monitoring/metrics.routes.ts';
import { OAuthRoutes } from './oauth/oauth.routes.ts';
import { OwnOperations } from './operations/own-operations.ts';
import { Operations } from './operations/operations.ts';
import { PublicOperations } from './operations/public-operations.ts';
import { PublicAddress } from './http/public-address.ts';
import { Explanations } from './permissions/explanations.ts';
import { ToolSearch } from './search/tool-search.ts';
import { SignInRoutes } from './sign-ins/sign-in.routes.ts';
import { SourceOperations } from './sources/source-operations.ts';
import { SourceTools } from './sources/source-tools.ts';

@Module({
  controllers: [FreshnessController, NoticesController, ApprovalsController, ReportsController],
  providers: [
    Freshness,
    Identities,
    LastUses,
    SessionCookies,
    PublicOperations,
    Catalogs,
    Explanations,
    SourceOperations,
    SourceTools,
    AuditLog,
    RateLimiter,
    Relays,
    SourceCalls,
    Libraries,
    OwnOperations,
    Operations,
    Tools,
    ToolSearch,
    Sessions,
    Exchanges,
    ChangeNotices,
    McpMethods,
    PublicAddress,
    PublicRoutes,
    MetricsRoutes,
    RestRoutes,
    IconRoutes,
    McpRoutes,
    OAuthRoutes,
    ConsoleRoutes,
    SignInRoutes,
    HttpServer,
    HttpDrain,
    Peers,
    SessionNews,
    SessionNotices,
    SessionSubscriptions,
    SessionStates,
    SessionMethods,
    ClientQuestions,
    Completions,
    Guides,
    LateLists,
    ResourceLocator,
    Resources,
    ResourceWatcher,
    ApprovalGate,
    DecisionWatch,
    ApprovalWaits,
    Deciding,
    ApprovalElicitations,
  ],
})
class GatewayModule {}

export const start: StartService = messageService(GatewayModule, (app) => app.get(HttpServer).listen());
