const INVALID_PARAMS = -32_602;
const INTERNAL_ERROR = -32_603;

interface ErrorMapping {
  status: number;
  title: string;
  /** The JSON-RPC error that a tool call answers with. Without one it answers with an `isError` result. */
  jsonRpc?: number;
}

/** Every stable error code, and how HTTP and MCP report it. */
export const ERRORS = {
  approval_required: { status: 202, title: "The call is held for a person's approval" },
  approval_pending: { status: 202, title: 'Nobody has decided yet' },
  invalid_input: { status: 400, title: 'The input is not valid' },
  invalid_json: { status: 400, title: 'The text is not valid JSON' },
  invalid_setting: { status: 400, title: 'A setting is not valid' },
  insecure_credential: { status: 400, title: 'A credential would travel without HTTPS' },
  secret_missing: { status: 400, title: 'A secret has no value' },
  sign_in_refused: { status: 400, title: 'The sign-in to the source was refused' },
  unauthenticated: { status: 401, title: 'A valid credential is needed' },
  sign_in_failed: { status: 403, title: 'The name or password is wrong' },
  sso_refused: { status: 403, title: 'Single sign-on did not let the person in' },
  sign_in_required: { status: 403, title: 'A stored token is not enough for this' },
  forbidden: { status: 403, title: 'The caller may not do this' },
  person_required: { status: 403, title: 'Only a person may do this' },
  agent_required: { status: 403, title: 'Only an agent may do this' },
  approval_denied: { status: 403, title: 'A person denied the call' },
  foreign_host: { status: 403, title: 'The Host header names another server' },
  foreign_origin: { status: 403, title: 'The request comes from another site' },
  route_not_found: { status: 404, title: 'No such route' },
  workspace_not_found: { status: 404, title: 'No such workspace' },
  source_not_found: { status: 404, title: 'No such source' },
  agent_not_found: { status: 404, title: 'No such agent' },
  person_not_found: { status: 404, title: 'No such person' },
  link_not_found: { status: 404, title: 'The link does not work' },
  sign_in_not_found: { status: 404, title: 'No such sign-in or sign-in app' },
  key_not_found: { status: 404, title: 'No such key' },
  client_not_found: { status: 404, title: 'No such connected client' },
  consent_not_found: { status: 404, title: 'No such request to connect' },
  approval_not_found: { status: 404, title: 'No such approval' },
  session_not_found: { status: 404, title: 'No such session' },
  path_not_found: { status: 404, title: 'No such file or folder' },
  section_not_found: { status: 404, title: 'The file has no such section' },
  version_not_found: { status: 404, title: 'The file has no such version' },
  tool_not_found: { status: 404, title: 'No such tool', jsonRpc: INVALID_PARAMS },
  resource_not_found: { status: 404, title: 'No such resource', jsonRpc: INVALID_PARAMS },
  invalid_request_state: { status: 400, title: 'The requestState is not valid', jsonRpc: INVALID_PARAMS },
  prompt_not_found: { status: 404, title: 'No such prompt', jsonRpc: INVALID_PARAMS },
  name_taken: { status: 409, title: 'Someone else has that name' },
  member_exists: { status: 409, title: 'The person is in the workspace already' },
  last_admin: { status: 409, title: 'A workspace needs an admin' },
  workspace_exists: { status: 409, title: 'The workspace exists already' },
  source_exists: { status: 409, title: 'The slug is taken' },
  source_untrusted: { status: 409, title: 'The source waits for review' },
  nothing_to_review: { status: 409, title: 'Nothing waits for review' },
  review_outdated: { status: 409, title: 'What was reviewed has changed' },
  source_disabled: { status: 409, title: 'The source is disabled' },
  sign_in_app_needed: { status: 409, title: 'The source needs a sign-in app' },
  loopback_needed: { status: 409, title: 'The sign-in app redirects only to a loopback address' },
  approval_closed: { status: 409, title: 'The approval is no longer open' },
  webhook_not_set: { status: 409, title: 'The workspace has no webhook' },
  sso_not_set: { status: 409, title: 'Single sign-on is not set up' },
  rules_changed: { status: 409, title: 'The rules have changed meanwhile' },
  version_conflict: { status: 409, title: 'The file has changed since that version' },
  file_exists: { status: 409, title: 'A file has that path already' },
  library_not_empty: { status: 409, title: 'The library still holds files' },
  root_key_not_shared: { status: 409, title: 'A vault replica lacks the new root key' },
  audit_broken: { status: 409, title: 'The audit log does not verify' },
  request_too_large: { status: 413, title: 'The request is too large' },
  file_too_large: { status: 413, title: 'The library file would be too large' },
  unsupported_media_type: { status: 415, title: 'The body is not sent as JSON' },
  unreadable_file: { status: 422, title: 'The file cannot be shown' },
  too_many_proposals: { status: 429, title: 'Too many sources wait for review' },
  rate_limited: { status: 429, title: 'Too many calls' },
  too_many_approvals: { status: 429, title: 'Too many calls wait for approval' },
  cancelled: { status: 499, title: 'The caller gave up' },
  internal: { status: 500, title: 'Sluice failed', jsonRpc: INTERNAL_ERROR },
  wrong_root_key: { status: 500, title: 'The root key does not open the vault' },
  needs_auth: { status: 502, title: 'The source wants a credential' },
  sign_in_service_failed: { status: 502, title: "The source's sign-in service cannot be used" },
  source_unavailable: { status: 502, title: 'The source cannot be reached' },
  source_error: { status: 502, title: 'The source answered with an error' },
  result_too_large: { status: 502, title: 'The result is too large' },
  outcome_unknown: { status: 502, title: 'The call may or may not have taken effect' },
  sso_unavailable: { status: 502, title: 'The sign-on provider cannot be used' },
  webhook_failed: { status: 502, title: 'The webhook did not take the message' },
  service_unavailable: { status: 503, title: 'A part of Sluice is not answering' },
  audit_unavailable: { status: 503, title: 'The call cannot be recorded' },
  timeout: { status: 504, title: 'Time ran out' },
} as const satisfies Record<string, ErrorMapping>;

export type ErrorCode = keyof typeof ERRORS;

/** An error as it crosses the bus. */
export interface Failure {
  code: ErrorCode;
  message: string;
  extra?: Record<string, unknown>;
}

/** An RFC 9457 problem document. */
export interface Problem extends Record<string, unknown> {
  type: string;
  title: string;
  status: number;
  detail: string;
  code: ErrorCode;
}

/** A failure whose message is fit for the caller: it names the cause and, where there is one, the next step. */
export class SluiceError extends Error {
  override readonly name = 'SluiceError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly extra?: Record<string, unknown>,
  ) {
    super(message);
  }

  static from({ code, message, extra }: Failure): SluiceError {
    return new SluiceError(code, message, extra);
  }

  get mapping(): ErrorMapping {
    return ERRORS[this.code];
  }

  /** Whether what was asked for may have happened all the same. */
  get isInDoubt(): boolean {
    return this.code === 'timeout' || this.code === 'outcome_unknown';
  }

  toFailure(): Failure {
    return { code: this.code, message: this.message, extra: this.extra };
  }

  toProblem(): Problem {
    const { title, status } = this.mapping;
    const type = `urn:sluice:error:${this.code}`;
    return { ...this.extra, type, title, status, detail: this.message, code: this.code };
  }
}
