import { Controller } from '@nestjs/common';
import { Handles } from '@sluice/bus';
import {
  admitVisitor,
  type Caller,
  changePassword,
  createSession,
  endSession,
  type InputOf,
  type OutputOf,
  type Session,
  showPasswordState,
} from '@sluice/contracts';
import { Sessions } from './sessions.ts';
import { Visitors } from './visitors.ts';

@Controller()
export class SignInController {
  constructor(
    private readonly sessions: Sessions,
    private readonly visitors: Visitors,
  ) {}

  @Handles(admitVisitor)
  admit(visitor: InputOf<typeof admitVisitor>): Promise<Caller[]> {
    return this.visitors.admit(visitor);
  }

  @Handles(createSession)
  create(invocation: InputOf<typeof createSession>): Promise<Session> {
    return this.sessions.create(invocation);
  }

  @Handles(endSession)
  end({ caller }: InputOf<typeof endSession>): Promise<{ person: string }> {
    return this.sessions.end(caller);
  }

  @Handles(showPasswordState)
  async showPasswordState({ caller }: InputOf<typeof showPasswordState>): Promise<{ set: boolean }> {
    return { set: await this.sessions.hasPassword(caller) };
  }

  @Handles(changePassword)
  changePassword(invocation: InputOf<typeof changePassword>): Promise<OutputOf<typeof changePassword>> {
    return this.sessions.changePassword(invocation);
  }
}
