import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  type Caller,
  type explain,
  type Explanation,
  findStandingApproval,
  getAgentAccess,
  type InputOf,
  LIBRARY_TOOLS,
  LibraryPath,
  OPERATIONS,
  parseInput,
  SluiceError,
} from '@sluice/contracts';
import { coverOf } from '../approvals/approval-gate.ts';
import { type Decided, seenBy, type Source } from '../catalog/catalog.ts';
import { Catalogs } from '../catalog/catalogs.ts';
import { decideAtPaths } from '../libraries/decide-library-call.ts';
import { decideRequest } from './decide-call.ts';
import { describeDecision } from './describe-decision.ts';

const MAX_NAMES_OFFERED = 10;

@Injectable()
export class Explanations {
  constructor(
    private readonly catalogs: Catalogs,
    private readonly bus: Bus,
  ) {}

  async explain({
    caller,
    input: { agent, tool, key, method, path },
  }: InputOf<typeof explain>): Promise<Explanation> {
    if (!LIBRARY_TOOLS.has(tool) && OPERATIONS.some(({ name }) => name === tool)) {
      throw new SluiceError(
        'tool_not_found',
        `${tool} is Sluice's own, and no rule applies to it. Name a source's tool as <slug>__<tool>.`,
      );
    }
    const [access, catalog] = await Promise.all([
      this.bus.request(getAgentAccess, { caller, agent, key }),
      this.catalogs.of(caller.workspace),
    ]);
    // A member learns nothing of a source on which they hold no grant.
    const known =
      caller.person.role === 'admin'
        ? catalog.sources.map((source) => seenBy(access, source))
        : catalog.grantedTo({ ...caller, signIns: access.signIns });
    const names = exposedNamesOf(known, tool);
    if (names.length === 1)
      return this.describe(access, narrowed(access, catalog.find(access, 'tools', names[0]!)!, method, path));
    throw new SluiceError(
      'tool_not_found',
      names.length === 0
        ? `No source has a tool named ${JSON.stringify(tool)}. See: sluice tools`
        : `Several sources have that tool. Name one of: ${names.slice(0, MAX_NAMES_OFFERED).join(', ')}`,
    );
  }

  /** A standing approval answers the question that the decision asks. */
  private async describe(access: Caller, decided: Decided): Promise<Explanation> {
    const explanation = describeDecision(access, decided);
    if (decided.verdict !== 'ask') return explanation;
    const standing = await this.bus.request(findStandingApproval, {
      workspace: access.workspace,
      agentId: access.agent!.id,
      sourceId: decided.source.entry.handle.id,
      ...coverOf(access, decided),
    });
    if (!standing) return explanation;
    const { id, decidedBy, expiresAt } = standing;
    const answer = `${decidedBy} has allowed it until ${expiresAt ?? 'further notice'}, by the standing approval ${id}.`;
    return { ...explanation, verdict: 'run', rule: `${answer} Without that: ${explanation.rule}` };
  }
}

function narrowed(access: Caller, found: Decided, method?: string, path?: string): Decided {
  if (method === undefined && path === undefined) return found;
  if (found.source.entry.type === 'library' && method === undefined)
    return decideAtPaths(access, found, { path: parseInput(LibraryPath, path) });
  if (!found.source.offer.endpoints)
    throw new SluiceError(
      'invalid_input',
      "Only an API's tools take a method, and only those or a library's a path.",
    );
  if (found.verdict === 'hide') return found;
  return decideRequest(access, found, undefined, { method: method ?? found.item.route?.method, path });
}

/** The tools that `name` can mean: the one exposed under it, or else those that their sources call so. */
function exposedNamesOf(sources: Source[], name: string): string[] {
  if (sources.some(({ offer }) => offer.tools.byExposedName.has(name))) return [name];
  return sources.flatMap(({ offer }) => offer.tools.byOwnName.get(name)?.exposedName ?? []);
}
