import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  assertFileFits,
  type Caller,
  deleteFile,
  exportFiles,
  importFiles,
  type InputOf,
  type Invocation,
  type JsonObject,
  LIBRARY_TOOLS,
  type LibraryOperation,
  type LibraryView,
  listLibraries,
  namesIn,
  overlapOf,
  type Page,
  pageOf,
  purgeFile,
  readFile,
  type RelayReply,
  ROLES,
  SluiceError,
  stringifyJson,
  writeFile,
} from '@sluice/contracts';
import { type Origin, Settings } from '@sluice/runtime';
import type { Call } from '../calls/call.ts';
import type { Decided, Source } from '../catalog/catalog.ts';
import { Catalogs } from '../catalog/catalogs.ts';
import { OwnOperations } from '../operations/own-operations.ts';
import { prefixOf, reaches } from '../permissions/coverage.ts';
import { decide } from '../permissions/decide.ts';
import { decideAtPaths, type LibraryInput, refusalAtPath } from './decide-library-call.ts';
import { findLibraryTool, librariesOf, whyNotOffered } from './find-library.ts';

/** The operations that are for people alone, each with the tool that the person must be free to run. */
const STAND_INS = new Map<LibraryOperation, string>([
  [purgeFile, deleteFile.name],
  [importFiles, writeFile.name],
  [exportFiles, readFile.name],
]);

/** The one way to the library service, which takes the gateway's decision on trust. */
@Injectable()
export class Libraries {
  constructor(
    private readonly catalogs: Catalogs,
    private readonly bus: Bus,
    private readonly settings: Settings,
    own: OwnOperations,
  ) {
    own.handle(listLibraries, (invocation) => this.list(invocation));
  }

  /** Refuses a call of a library's tool before anyone is asked to approve it. */
  assertCallable(caller: Caller, decided: Decided, { requestState }: Call): void {
    if (decided.verdict === 'hide') throw refusalAtPath(caller, decided);
    // A call that goes on with an earlier one skips approval. No library asks for input, so none can.
    if (requestState !== undefined)
      throw new SluiceError('invalid_request_state', 'No library gave that requestState.');
    const { path, content } = decided.library!.input;
    if (typeof content === 'string') assertFileFits(path, Buffer.byteLength(content), this.settings.limits);
  }

  async call(caller: Caller, decided: Decided, origin?: Origin): Promise<RelayReply> {
    const output = await this.send(LIBRARY_TOOLS.get(decided.item.name)!, caller, decided, origin);
    return {
      result: { content: [{ type: 'text', text: stringifyJson(output) }], structuredContent: output },
    };
  }

  async runForPerson(
    operation: LibraryOperation,
    invocation: Invocation<JsonObject>,
    origin?: Origin,
  ): Promise<unknown> {
    const { caller } = invocation;
    const input = invocation.input as LibraryInput;
    const catalog = await this.catalogs.of(caller.workspace);
    const found = findLibraryTool(caller, catalog, STAND_INS.get(operation)!, input.library);
    if (!found || found.verdict === 'hide')
      throw whyNotOffered(caller, catalog, operation.name, input.library);
    const decided = decideAtPaths(caller, found, input);
    // An export, like a tree, holds the part of its folder that the person may see.
    const isAllowed =
      operation === exportFiles
        ? overlapOf(decided.library!.readable, input.path).length > 0
        : decided.verdict === 'run';
    if (isAllowed) return this.send(operation, caller, decided, origin);
    const role = operation === exportFiles ? 'reader' : 'editor';
    throw new SluiceError('forbidden', `${operation.name} needs the role ${role} at ${input.path}.`);
  }

  private send(
    operation: LibraryOperation,
    caller: Caller,
    decided: Decided,
    origin?: Origin,
  ): Promise<unknown> {
    const { input, readable } = decided.library!;
    const invocation = { caller, input, readable, libraryId: decided.source.entry.handle.id };
    return this.bus.request(operation, invocation, { timeoutMs: operation.timeoutMs, origin });
  }

  private async list({ caller, input }: InputOf<typeof listLibraries>): Promise<Page<LibraryView>> {
    const views = librariesOf(caller, await this.catalogs.of(caller.workspace)).map((source) => {
      const { slug, name, tagline } = source.entry;
      return { library: slug, name, tagline, access: accessOf(caller, source) };
    });
    return pageOf(views, ({ library }) => library, input);
  }
}

/** The caller's role can change only at a path that some grant names. */
function accessOf({ grants }: Caller, { entry, offer }: Source): LibraryView['access'] {
  const named = grants.flat().filter((grant) => reaches(grant, entry));
  const paths = new Set(named.map(({ path = '' }) => `/${prefixOf(path, entry).join('/')}`));
  return [...paths].sort().flatMap((path) => {
    const rules = offer.tools.all.map(
      (item) => decide(grants, entry, { ...item, segments: namesIn(path) }).rule,
    );
    const role = ROLES.findLast((each) =>
      rules.some((rule) => rule.kind === 'role' && rule.grant.role === each),
    );
    return role ? { path, role } : [];
  });
}
