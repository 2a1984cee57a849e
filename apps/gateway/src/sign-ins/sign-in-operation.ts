import type { Bus } from '@sluice/bus';
import {
  beginSignIn,
  type InputOf,
  type OutputOf,
  SIGN_IN_TIMEOUT_MS,
  type signInToSource,
  SluiceError,
  sourceNotAvailable,
} from '@sluice/contracts';
import type { Catalog } from '../catalog/catalog.ts';
import { signInLink } from './needs-sign-in.ts';
import { underProfile } from './profiles.ts';

/** A person begins a sign-in. An agent only gets the link at which its owner can. */
export async function signIn(
  bus: Bus,
  catalog: Catalog,
  invocation: InputOf<typeof signInToSource>,
): Promise<OutputOf<typeof signInToSource>> {
  const { caller, input, publicUrl } = invocation;
  const { agent, person } = caller;
  const { slug, personId = person.id } = input;
  if (personId !== person.id) {
    throw new SluiceError(
      'forbidden',
      `This link is for someone else to sign in, and you are ${person.name}.`,
    );
  }
  const entry = catalog.grantedTo(caller, slug)[0]?.entry;
  if (!entry && (agent ?? person.role !== 'admin')) throw sourceNotAvailable(slug);
  if (!agent) return bus.request(beginSignIn, invocation, { timeoutMs: SIGN_IN_TIMEOUT_MS });

  if (input.account === 'workspace')
    throw new SluiceError('person_required', 'Only an admin may sign the whole workspace in.');
  if (!entry?.signIns)
    throw new SluiceError('invalid_input', `"${slug}" takes no sign-in. test_source says what it needs.`);
  const link = signInLink(await underProfile(bus, caller, input.profile), slug, publicUrl);
  const now =
    entry.status === 'connected' ? `${slug} is connected already. To change its account, ask` : 'Ask';
  return {
    link,
    nextStep: `${now} ${person.name} to open the link and sign in. Nobody else can. Then call test_source.`,
  };
}
