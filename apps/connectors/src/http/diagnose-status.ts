import { STATUS_CODES } from 'node:http';
import { SourceFailure } from '../failures/source-failure.ts';

/** These refuse one request, and the source may be well. */
const PASSING = new Set([413, 429, 431]);

/** `address` and `said`, the start of the body or a redirect's target, have their secrets masked. */
export function diagnoseStatus(
  status: number,
  said: string,
  address: string,
  challenge: string = '',
): SourceFailure {
  const answer = `HTTP ${status} ${STATUS_CODES[status] ?? ''}`.trim();
  const isAuth = status === 401 || status === 403;
  const wantsAccount = status === 401 || (status === 403 && challenge.includes('insufficient_scope'));
  return new SourceFailure(
    {
      cause: isAuth ? 'auth' : 'http',
      summary: isAuth ? `The source wants a valid credential (${answer}).` : `The source answered ${answer}.`,
      detail: `${address} answered ${answer}${said ? `: ${said}` : '.'}`,
      nextStep: nextStepFor(status),
      ...(wantsAccount && { challenge, refusedToken: status === 401 }),
    },
    // A 302 or 303 may point at the outcome of a request that was carried out.
    { reached: status >= 500 || status === 302 || status === 303, passing: PASSING.has(status) },
  );
}

function nextStepFor(status: number): string {
  if (status < 400)
    return 'Sluice does not follow this redirect. If you trust its target, give the source that address.';
  if (status === 401) return 'Give it a valid token: sluice mcp update NAME --bearer-env VAR';
  if (status === 403) return "Check the credential's permissions, or give the source another one.";
  if (status === 429) return 'Wait, then try again.';
  if (status < 500) return "Check the address's path: it often ends in /mcp or /sse.";
  return "Try again later, or read the server's own log.";
}
