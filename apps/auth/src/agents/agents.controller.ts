import { Controller } from '@nestjs/common';
import { Handles } from '@sluice/bus';
import {
  type AgentView,
  type InputOf,
  listAgents,
  type OutputOf,
  type Page,
  removeAgent,
  setAgentGrants,
  showAgent,
} from '@sluice/contracts';
import { Agents } from './agents.ts';

@Controller()
export class AgentsController {
  constructor(private readonly agents: Agents) {}

  @Handles(listAgents)
  list({ caller, input }: InputOf<typeof listAgents>): Promise<Page<AgentView>> {
    return this.agents.list(caller, input);
  }

  @Handles(showAgent)
  show({ caller, input }: InputOf<typeof showAgent>): Promise<OutputOf<typeof showAgent>> {
    return this.agents.show(caller, input.agent);
  }

  @Handles(setAgentGrants)
  setGrants({ caller, input }: InputOf<typeof setAgentGrants>): Promise<AgentView> {
    return this.agents.setGrants(caller, input.agent, input.grants);
  }

  @Handles(removeAgent)
  remove({ caller, input }: InputOf<typeof removeAgent>): Promise<{ name: string }> {
    return this.agents.remove(caller, input.agent);
  }
}
