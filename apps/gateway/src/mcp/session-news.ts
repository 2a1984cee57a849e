import { Injectable } from '@nestjs/common';
import type { SessionNews as News } from '@sluice/contracts';
import { Peers } from '../replicas/peers.ts';
import { ChangeNotices } from './change-notices.ts';
import { ClientQuestions } from './client-questions.ts';
import { Exchanges } from './exchanges.ts';
import { SessionStates } from './session-states.ts';
import { SessionSubscriptions } from './session-subscriptions.ts';
import { Sessions } from './sessions.ts';

/** Acts on what happens in a session, whether its client told this gateway or another. */
@Injectable()
export class SessionNews {
  constructor(
    private readonly sessions: Sessions,
    private readonly states: SessionStates,
    private readonly subscriptions: SessionSubscriptions,
    private readonly exchanges: Exchanges,
    private readonly questions: ClientQuestions,
    private readonly notices: ChangeNotices,
    private readonly peers: Peers,
  ) {
    peers.on('joined', (peer) => {
      const known = { states: states.all, ended: sessions.allEnded };
      if (known.states.length + known.ended.length > 0)
        void peers.share({ kind: 'catch_up', ...known }, peer);
    });
  }

  /** Acts on it here and, unless that settles it, at the other gateways. */
  async spread(news: News): Promise<void> {
    if (!(await this.apply(news))) await this.peers.share(news);
  }

  /** True if no other gateway need act on it. */
  async apply(news: News): Promise<boolean> {
    switch (news.kind) {
      case 'cancelled':
        return this.exchanges.cancel(news.sessionId, news.requestId);
      case 'answered':
        return this.questions.answer(news.sessionId, news.response);
      case 'subscribed':
        return this.subscriptions.hear(news.sessionId, news.uri, news.hasStream);
      case 'unsubscribed':
        this.subscriptions.drop(news.sessionId, news.uri);
        break;
      case 'level_set':
        this.states.change(news.sessionId, { logLevel: news.logLevel });
        break;
      case 'ended':
        this.end(news.sessionId);
        break;
      case 'notice':
        this.notices.streamOf(news.sessionId)?.outlet.notify(news.notification);
        break;
      case 'resources_changed':
        await this.notices.resourcesChangedAt(news.source, news.credentialId);
        break;
      case 'catch_up':
        for (const [id, state] of news.states) this.states.change(id, { ...state, ...this.states.find(id) });
        for (const id of news.ended) this.end(id);
    }
    return false;
  }

  private end(sessionId: string): void {
    this.sessions.end(sessionId);
    this.subscriptions.dropAll(sessionId);
    this.states.end(sessionId);
    this.exchanges.cancel(sessionId);
    this.notices.endSession(sessionId);
  }
}
