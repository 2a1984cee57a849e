import {
  type Caller,
  type ReviewKind,
  SluiceError,
  type SourceConfig,
  stringifyJson,
  traitsOf,
} from '@sluice/contracts';
import { sha256 } from '@sluice/runtime';
import type { Proposer, SourceRow } from './source.row.ts';

/** Covers all that decides what runs or is contacted: command, arguments, environment, directory and address. */
export function trustDigestOf(config: SourceConfig): string {
  return sha256(stringifyJson(traitsOf(config).block));
}

export function isTrusted({ trustedDigest, config }: SourceRow): boolean {
  return trustedDigest === trustDigestOf(config);
}

export function assertTrusted(source: SourceRow): void {
  if (isTrusted(source)) return;
  const { slug } = source;
  throw new SluiceError(
    'source_untrusted',
    `"${slug}" waits for an admin. They run: sluice source trust ${slug}`,
  );
}

export function awaitedReviewOf(source: SourceRow): ReviewKind | null {
  if (!isTrusted(source)) return 'trust';
  return source.changesSince === null ? null : 'changes';
}

/** Null for an admin, whose own act is trust. */
export function proposerOf({ agent, person }: Caller): Proposer | null {
  if (agent) return { id: agent.id, agent: agent.name, person: person.name };
  return person.role === 'admin' ? null : { id: person.id, agent: null, person: person.name };
}
