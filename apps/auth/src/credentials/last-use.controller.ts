import { Controller } from '@nestjs/common';
import { Handles } from '@sluice/bus';
import { type InputOf, noteUses } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { In } from 'typeorm';
import { AgentRow } from '../agents/agent.row.ts';
import { CredentialRow } from './credential.row.ts';

@Controller()
export class LastUseController {
  constructor(private readonly database: Database) {}

  /** It raises no revision, since no decision rests on it. */
  @Handles(noteUses)
  note({ credentialIds, agentIds }: InputOf<typeof noteUses>): Promise<void> {
    const use = { lastUsedAt: new Date().toISOString() };
    return this.database.write(async (manager) => {
      await manager.update(CredentialRow, { id: In(credentialIds) }, use);
      await manager.update(AgentRow, { id: In(agentIds) }, use);
    });
  }
}
