import {
  type ApiConfig,
  type ApiRequest,
  BEARER_SECRET,
  type Limits,
  type Listing,
  type Observation,
  type RelayReply,
  type RelayRequest,
  type RenewEndpoint,
  type Secrets,
  SluiceError,
  type TestEndpoint,
  traitsOf,
} from '@sluice/contracts';
import { type CancelSignal, log } from '@sluice/runtime';
import type { CallContext, Connection, Facilities } from '../connector.ts';
import { SourceFailure } from '../failures/source-failure.ts';
import type { SecretKeeper } from '../pool/secret-keeper.ts';
import { ApiAddress } from './api-address.ts';
import { ApiClient } from './api-client.ts';
import { configuredRequest } from './configured-request.ts';
import { diagnoseAnswer } from './diagnose-answer.ts';
import { LongTexts } from './long-texts.ts';
import { requestTool } from './request-tool.ts';
import { resultOf } from './result-of.ts';
import type { Answer, Bounds } from './round-trip.ts';
import { type Renewed, RENEWAL_STATE, renewedOf, TokenRenewal } from './token-renewal.ts';

const RENEWAL_TIMEOUT_MS = 30_000;
const PLAIN_LISTING: Listing = { tools: [requestTool], prompts: [], skipped: [] };
const BASE_URL_ITSELF: TestEndpoint = { method: 'GET', path: '' };

/** One person's use of an API. */
export class ApiConnection implements Connection {
  private address: ApiAddress;
  private readonly client: ApiClient;
  private readonly texts: LongTexts;
  private readonly limits: Limits;
  private readonly usesOAuth: boolean;
  private readonly renewal?: TokenRenewal;

  constructor(
    private readonly config: ApiConfig,
    stored: Secrets,
    { limits, instance }: Facilities,
    keeper: SecretKeeper,
  ) {
    const { [RENEWAL_STATE]: _state, ...secrets } = stored;
    const { renewEndpoint } = config.api;
    this.address = new ApiAddress(config, secrets);
    this.client = new ApiClient(this.address.base.hostname);
    this.limits = limits;
    this.texts = new LongTexts(limits.apiTextChars, instance);
    this.usesOAuth = traitsOf(config).usesOAuth;
    if (renewEndpoint && !this.usesOAuth && BEARER_SECRET in secrets) {
      this.renewal = new TokenRenewal(
        stored,
        keeper,
        () => this.exchange(renewEndpoint),
        (token) => this.useToken(token),
      );
    }
  }

  async call({ params, isConfined }: RelayRequest, { signal, origin }: CallContext): Promise<RelayReply> {
    const request = params.arguments as ApiRequest;
    const recalled = request.readOn && this.texts.recall(request);
    if (recalled) return { result: recalled };
    const bounds = this.boundsOf(this.config.toolTimeoutMs, signal);
    const send = (): Promise<Answer> =>
      this.client.send(this.address, request, bounds, { isConfined, traceparent: origin?.traceparent });
    const answer = await (this.renewal ? this.withFreshToken(this.renewal, send) : send());
    const reply = { result: resultOf(answer, request, this.address, this.texts) };
    if (!refusesCredential(answer)) return reply;
    throw diagnoseAnswer(answer, this.address).with({ reply: this.usesOAuth ? undefined : reply });
  }

  /** Only a test reads the OpenAPI document, so that no call waits for it. */
  async list(): Promise<Listing | undefined> {
    return this.config.api.openapi ? undefined : PLAIN_LISTING;
  }

  /** The tools stand even if the API fails the test: the fault may lie in the test. */
  async test(signal: AbortSignal): Promise<Observation> {
    const listing = await this.readListing(signal);
    try {
      await this.ping(signal);
      return { status: 'connected', listing };
    } catch (error) {
      if (!(error instanceof SourceFailure)) throw error;
      return { ...error.toObservation(), listing };
    }
  }

  private async readListing(signal: AbortSignal): Promise<Listing> {
    const {
      config: { api, toolTimeoutMs: timeoutMs },
      address: { secrets },
      limits,
    } = this;
    if (!api.openapi) return PLAIN_LISTING;
    const { readTypedTools } = await import('./openapi/typed-tools.ts');
    const typed = await readTypedTools({ api, location: api.openapi, secrets, limits, timeoutMs }, signal);
    return { ...PLAIN_LISTING, ...typed, tools: [requestTool, ...typed.tools] };
  }

  /** Without a `testEndpoint` the base URL itself is asked, where most APIs have nothing: it need only answer. */
  private async ping(signal: AbortSignal): Promise<void> {
    const { testEndpoint } = this.config.api;
    const send = (): Promise<Answer> =>
      this.sendConfigured(testEndpoint ?? BASE_URL_ITSELF, this.config.toolTimeoutMs, signal);
    const answer = await (this.renewal ? this.withFreshToken(this.renewal, send) : send()).catch(asFailure);
    const passes = testEndpoint ? answer.status < 300 : answer.status !== 401 && answer.status < 502;
    if (!passes) throw diagnoseAnswer(answer, this.address);
  }

  useToken(token: string): void {
    const { secrets } = this.address;
    const retired = secrets[BEARER_SECRET]!;
    if (token !== retired)
      this.address = new ApiAddress(this.config, { ...secrets, [BEARER_SECRET]: token }, [retired]);
  }

  stderrTail(): undefined {}

  close(): Promise<void> {
    return this.client.close();
  }

  private async withFreshToken(renewal: TokenRenewal, send: () => Promise<Answer>): Promise<Answer> {
    const token = (): string => this.address.secrets[BEARER_SECRET]!;
    if (renewal.isDue) await renewal.renew(token());
    const sent = token();
    const answer = await send();
    if (!refusesCredential(answer)) return answer;
    if (token() === sent) await renewal.renew(sent);
    // A 401 comes before the API acts, so even a write may be sent again.
    return token() === sent ? answer : send();
  }

  private async exchange(endpoint: RenewEndpoint): Promise<Renewed | undefined> {
    let status: number | undefined;
    const renewed = await this.sendConfigured(endpoint, RENEWAL_TIMEOUT_MS)
      .then((answer) =>
        (status = answer.status) < 300 ? renewedOf(answer.body.toString(), endpoint) : undefined,
      )
      .catch(() => undefined);
    if (!renewed) log.warn({ host: this.address.base.host, status }, 'renewEndpoint gave no token');
    return renewed;
  }

  private async sendConfigured(
    endpoint: TestEndpoint,
    timeoutMs: number,
    signal?: CancelSignal,
  ): Promise<Answer> {
    const request = configuredRequest(endpoint, this.address);
    return this.client.send(this.address, request, this.boundsOf(timeoutMs, signal), { prefix: '' });
  }

  private boundsOf(timeoutMs: number, signal?: CancelSignal): Bounds {
    return { deadline: performance.now() + timeoutMs, timeoutMs, maxBytes: this.limits.resultBytes, signal };
  }
}

function refusesCredential({ status, isAnonymous }: Answer): boolean {
  return status === 401 && !isAnonymous;
}

function asFailure(error: unknown): never {
  if (!(error instanceof SluiceError)) throw error;
  const { code, message } = error;
  const cause = code === 'timeout' || code === 'cancelled' ? 'timeout' : 'http';
  throw new SourceFailure({
    cause,
    summary: message,
    detail: message,
    nextStep: "Check the base URL, and the source's testEndpoint.",
  });
}
