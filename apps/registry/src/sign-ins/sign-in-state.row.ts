import {
  acceptsSignIn,
  type Caller,
  type ConnectionStatus,
  type Diagnosis,
  type SignInState,
} from '@sluice/contracts';
import { Column, Entity, type EntityManager, PrimaryColumn } from 'typeorm';
import { SourceRow } from '../sources/source.row.ts';

/** What was last seen of a source through one sign-in. Auth knows whose that is. */
@Entity('registry_sign_in_states')
export class SignInStateRow implements SignInState {
  @PrimaryColumn('text') sourceId!: string;
  @PrimaryColumn('text') signInId!: string;
  @Column('text') workspace!: string;
  @Column('text') status!: ConnectionStatus;
  @Column('simple-json', { nullable: true }) diagnosis!: Diagnosis | null;
  @Column('text', { nullable: true }) observedAt!: string | null;
  @Column('text', { nullable: true }) listingDigest!: string | null;
  /** Outlives its diagnosis, so that the next login still asks for the scope that was lacking. */
  @Column('text', { nullable: true }) challenge!: string | null;
}

export function signInOf(
  { signIns }: Pick<Caller, 'signIns'>,
  { id, config }: SourceRow,
): string | undefined {
  return signIns?.[id] && acceptsSignIn(config) ? signIns[id] : undefined;
}

export async function findState(
  manager: EntityManager,
  sourceId: string,
  signInId: string | undefined,
): Promise<SignInStateRow | null> {
  return signInId === undefined ? null : manager.findOneBy(SignInStateRow, { sourceId, signInId });
}

/** `source`, with what was seen through a sign-in in place of what was seen without one. */
export function seenThrough(source: SourceRow, state: SignInStateRow | null): SourceRow {
  if (!state) return source;
  const { status, diagnosis, observedAt, listingDigest } = state;
  return Object.assign(new SourceRow(), source, { status, diagnosis, observedAt, listingDigest });
}

export function statesOf({ id, config }: SourceRow, rows: SignInStateRow[]): SignInState[] | undefined {
  if (!acceptsSignIn(config)) return undefined;
  return rows
    .filter(({ sourceId }) => sourceId === id)
    .map(({ signInId, status, diagnosis, listingDigest }) => ({
      signInId,
      status,
      diagnosis,
      listingDigest,
    }));
}
