import {
  type ApiBlock,
  apiCredentialOf,
  assertMayCarryCredential,
  fillSecrets,
  type Limits,
  type Secrets,
  secretNamesIn,
  SluiceError,
} from '@sluice/contracts';
import { SourceFailure } from '../../failures/source-failure.ts';
import { basicAuthorization, loginIn } from '../../http/basic-login.ts';
import { untilAborted } from '../../until-aborted.ts';
import { convertInWorker } from './convert-in-worker.ts';
import type { TypedTools } from './convert.ts';
import { DocumentReader, isWebAddress, type ReadDocument } from './document/document-reader.ts';
import { Flaw } from './flaw.ts';

interface DocumentedApi {
  api: ApiBlock;
  /** The document's URL or file, with its secrets as references. */
  location: string;
  secrets: Secrets;
  limits: Limits;
  timeoutMs: number;
}

/** Reads the document afresh. Rejects with a `SourceFailure`, at the latest once `signal` aborts. */
export async function readTypedTools(source: DocumentedApi, signal: AbortSignal): Promise<TypedTools> {
  const { api, location, secrets, limits } = source;
  try {
    const address = isWebAddress(location) ? addressOf(source) : undefined;
    const ownHosts = [URL.parse(fillSecrets(api.baseUrl, secrets)), address].flatMap(
      (url) => url?.hostname ?? [],
    );
    const reader = new DocumentReader(limits.openApiBytes, ownHosts, signal);
    const { bytes, url } = await (address
      ? download(reader, address, source.timeoutMs)
      : reader.file(location));

    const { headers, query } = apiCredentialOf(api, api.authType);
    const supplied = {
      headers: Object.keys(headers).map((name) => name.toLowerCase()),
      query: Object.keys(query),
    };
    const converting = convertInWorker(
      { bytes, url, supplied, limits },
      (other) => reader.reference(other),
      signal,
    );
    return await untilAborted(converting, signal);
  } catch (error) {
    if (signal.aborted && (signal.reason as SourceFailure).diagnosis.cause !== 'timeout') throw signal.reason;
    if (signal.aborted) throw unusable(location, 'it was not read within the start-up timeout');
    throw error instanceof Flaw || error instanceof SluiceError ? unusable(location, error.message) : error;
  }
}

function addressOf({ api, location, secrets }: DocumentedApi): URL {
  const url = URL.parse(fillSecrets(location, secrets));
  if (!url) throw new Flaw('its address is not a valid URL');
  if (loginIn(url) || secretNamesIn(location).length > 0)
    assertMayCarryCredential(url, api.allowPrivateNetworkHttp);
  return url;
}

/** The API's own credential stays behind. Only one that the address itself holds goes along. */
function download(reader: DocumentReader, address: URL, timeoutMs: number): Promise<ReadDocument> {
  const { origin, pathname, search } = address;
  const login = loginIn(address);
  return reader.fetch(
    origin + pathname + search,
    timeoutMs,
    login ? { authorization: basicAuthorization(login) } : {},
  );
}

function unusable(location: string, why: string): SourceFailure {
  return new SourceFailure({
    cause: /SLUICE_MAX_/.test(why) ? 'limit' : 'protocol',
    summary: "The source's OpenAPI document cannot be used.",
    detail: `The OpenAPI document ${location} cannot be used: ${why.replace(/\.$/, '')}.`,
    nextStep: 'Correct the document or its location, then test the source again.',
  });
}
