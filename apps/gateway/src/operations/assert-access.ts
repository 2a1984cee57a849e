import { type Caller, isJsonObject, type Operation, SluiceError } from '@sluice/contracts';
import * as z from 'zod';

/** Throws unless `caller` may use `operation`. */
export function assertAccess(caller: Caller, operation: Operation, raw: unknown, publicUrl: string): void {
  const { agent, person, workspace, signedIn } = caller;
  const { name, access, needsSignIn } = operation;
  if (agent && (access !== 'agent' || needsSignIn)) {
    const page = pageOf(operation, raw, workspace);
    const link = page && publicUrl + page;
    const who = access === 'admin' && person.role !== 'admin' ? 'an admin' : person.name;
    throw new SluiceError(
      'person_required',
      `Only a person may use ${name}. Ask ${who} to do it${link ? ` at ${link}` : '.'}`,
      link ? { link } : undefined,
    );
  }
  if (access === 'public') {
    throw new SluiceError('forbidden', `${name} is not a tool. Use ${operation.method} ${operation.path}`);
  }
  if (access === 'admin' && person.role !== 'admin') {
    throw new SluiceError('forbidden', `Only an admin of "${workspace}" may use ${name}.`);
  }
  if (needsSignIn && !signedIn) {
    throw new SluiceError(
      'sign_in_required',
      `${name} needs the password of ${person.name}: a stored token is not enough. Sign in at ${publicUrl}/sign-in`,
      { person: person.name },
    );
  }
}

/** Only the path's fields must be valid. The others, such as a review's digest, may be unknown to an agent. */
function pageOf({ page, input, pathFields }: Operation, raw: unknown, workspace: string): string | undefined {
  if (!page || !isJsonObject(raw)) return undefined;
  const isValid = pathFields.every((name) => z.safeParse(input.shape[name] as z.ZodType, raw[name]).success);
  return isValid ? page(raw, workspace) : undefined;
}
