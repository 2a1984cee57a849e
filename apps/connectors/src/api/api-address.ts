import { unescape } from 'node:querystring';
import {
  type ApiConfig,
  apiAuthTypeOf,
  apiCredentialOf,
  type ConfigValue,
  fillSecrets,
  queryOf,
  secretNamesIn,
  secretNamesOf,
  type Secrets,
  withLowerCaseNames,
} from '@sluice/contracts';
import { VERSION } from '@sluice/runtime';
import { SecretMask } from '../failures/secret-mask.ts';
import { assertSecure } from '../http/assert-secure.ts';
import { basicAuthorization, loginIn } from '../http/basic-login.ts';

/** A call may choose these. Any other header of the source's config stands. */
const NEGOTIABLE = /^(accept(-language)?|content-type)$/;
const SECRET_WORD = /key|token|secret|pass|auth|cookie|session|sig/i;
const SHORTEST_UNNAMED_SECRET = 12;
const LONGEST_USER_NAME = 15;

/** Where an API is, and the credential that each request under its base URL carries. */
export class ApiAddress {
  readonly base: URL;
  /** With no final slash. */
  readonly basePath: string;
  readonly mask: SecretMask;
  private readonly defaults: Record<string, string> = { 'user-agent': `sluice/${VERSION}` };
  private readonly fixed: Record<string, string> = {};
  private readonly query: string;
  private readonly queryNames: Set<string>;

  /** Throws a `SourceFailure` rather than let a credential travel without HTTPS. `retired` tokens are masked too. */
  constructor(
    config: ApiConfig,
    readonly secrets: Secrets,
    retired: string[] = [],
  ) {
    const { api } = config;
    const authType = apiAuthTypeOf(api, config.provider);
    const { headers, query, basic } = apiCredentialOf(api, authType);
    const base = (this.base = new URL(fillSecrets(api.baseUrl, secrets)));
    this.basePath = base.pathname.replace(/\/+$/, '');
    this.query = [base.search.slice(1), queryOf(this.fill(query))].filter(Boolean).join('&');
    this.queryNames = new Set(new URLSearchParams(this.query).keys());
    for (const [name, value] of Object.entries(withLowerCaseNames(this.fill(headers)))) {
      (NEGOTIABLE.test(name) ? this.defaults : this.fixed)[name] = value;
    }

    const hidden = [...retired, ...credentialsOf(config, secrets)];
    const login = basic ? fillSecrets(basic, secrets) : loginIn(base);
    if (login !== undefined) {
      const [user = '', ...rest] = login.split(':');
      const password = rest.join(':');
      this.fixed.authorization ??= basicAuthorization(`${user}:${password}`);
      // Many services take a key as the user name, with no password or a dummy one.
      hidden.push(password, password.length < 2 || user.length > LONGEST_USER_NAME ? user : '');
    }
    const { authorization = '', cookie } = this.fixed;
    if (secretNamesOf(config).length > 0 || authorization || cookie) {
      assertSecure(base, api.allowPrivateNetworkHttp && authType !== 'oauth');
    }
    this.mask = new SecretMask([...hidden, authorization]);
  }

  fill(values: Record<string, ConfigValue> = {}): Record<string, string> {
    return Object.fromEntries(
      Object.entries(values).map(([name, value]) => [name, fillSecrets(value, this.secrets)]),
    );
  }

  headersWith(own: Record<string, string>): Record<string, string> {
    return Object.assign({}, this.defaults, own, this.fixed);
  }

  /** The request target for a path of the origin, the base path included. */
  targetOf(path: string, query: string): string {
    const whole =
      this.query && query
        ? [this.withoutOwn(query), this.query].filter(Boolean).join('&')
        : query || this.query;
    return whole ? `${path}?${whole}` : path;
  }

  /** The path of `url` as an agent would ask for it, if it lies under the base URL. */
  pathOf({ origin, pathname }: URL): string | undefined {
    const isInside = origin === this.base.origin && `${pathname}/`.startsWith(`${this.basePath}/`);
    return isInside ? pathname.slice(this.basePath.length) || '/' : undefined;
  }

  /** A query without the parameters that Sluice adds. */
  withoutOwn(query: string): string {
    return query
      .split('&')
      .filter((pair) => !this.queryNames.has(unescape(pair.split('=', 1)[0]!)))
      .join('&');
  }

  /** The query of `url` without any parameter that repeats a credential. */
  cleanQueryOf({ search }: URL): string {
    const own = this.query.split('&');
    return search
      .slice(1)
      .split('&')
      .filter((pair) => !own.includes(pair) && !this.mask.isIn(unescape(pair)) && !this.mask.isIn(pair))
      .join('&');
  }
}

/** Every default header is kept in the vault, but masking a version such as `2022-06-28` would spoil the data. */
function credentialsOf(config: ApiConfig, secrets: Secrets): string[] {
  const settings = Object.entries(config.api.defaultHeaders).flatMap(([header, value]) => {
    const isSetting = (name: string): boolean =>
      name === header &&
      !SECRET_WORD.test(header) &&
      !config.api.headerNames?.includes(header) &&
      (/version$/i.test(header) || secrets[name]!.length < SHORTEST_UNNAMED_SECRET);
    return secretNamesIn(value).filter(isSetting);
  });
  return Object.entries(secrets).flatMap(([name, value]) => (settings.includes(name) ? [] : [value]));
}
