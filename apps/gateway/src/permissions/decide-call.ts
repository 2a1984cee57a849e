import {
  apiRequestOf,
  type Caller,
  isReadingMethod,
  type JsonObject,
  segmentsOf,
  type ToolRoute,
} from '@sluice/contracts';
import type { Decided } from '../catalog/catalog.ts';
import { decideLibraryCall } from '../libraries/decide-library-call.ts';
import { prefixesFor } from './coverage.ts';
import { decide, type Subject } from './decide.ts';

/**
 * Narrows the decision on a tool to one call of it: an API's by its method and path, a library's by its paths, a
 * folder's to the paths that the caller may see. Throws `invalid_input`.
 */
export function decideCall(caller: Caller, found: Decided, args: JsonObject | undefined): Decided {
  const { source, item, class: toolClass, verdict, rule } = found;
  if (source.entry.type === 'mcp' || verdict === 'hide') return found;
  if (source.entry.type === 'library') return decideLibraryCall(caller, found, args);
  if (source.offer.endpoints) return decideRequest(caller, found, item.route, args ?? {});
  return {
    source,
    item,
    class: toolClass,
    verdict,
    rule,
    pathPrefixes: prefixesFor(caller.grants, source.entry, item),
  };
}

export function decideRequest(
  { grants }: Caller,
  { source, item }: Decided,
  route: ToolRoute | undefined,
  args: JsonObject,
): Decided {
  const request = apiRequestOf(route, args);
  const { entry, offer } = source;
  const ruling = offer.endpoints!.rule(request.method, request.path);
  const subject: Subject = {
    kind: item.kind,
    name: item.name,
    exposedName: item.exposedName,
    segments: segmentsOf(request.path),
    class: ruling.class,
    blockedBy: ruling.blockedBy,
  };
  const { verdict, rule } = decide(grants, entry, subject);
  // The rest of a write's reply is read from memory, by a caller who may at least ask for that write.
  const readsOn = request.readOn !== undefined && verdict !== 'hide' && !isReadingMethod(request.method);
  return {
    source,
    item,
    class: readsOn ? 'read' : ruling.class,
    verdict: readsOn ? 'run' : verdict,
    rule,
    request,
    allowedBy: ruling.allowedBy,
    pathPrefixes: prefixesFor(grants, entry, subject),
  };
}
