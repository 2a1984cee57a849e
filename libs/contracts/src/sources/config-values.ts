import * as z from 'zod';

export const MAX_TIMEOUT_MS = 600_000;

/** The secret that holds a source's one token or key. */
export const BEARER_SECRET = 'token';

export const SecretName = z.string().regex(/^[\w.-]{1,200}$/, 'Use only letters, digits and _ . -');

export const NulFreeText = z.string().regex(/^[^\0]*$/, 'Remove the NUL character');
export const HeaderText = z
  .string()
  .regex(/^[\t\x20-\x7e]*$/, 'A header value must be one line of ASCII text');
export const HeaderName = z.string().regex(/^[\w!#$%&'*+.^`|~-]{1,100}$/, 'Not a valid header name');
export const WebAddress = z
  .url({ protocol: /^https?$/, error: 'Give a full http:// or https:// address' })
  .max(8192);

export type ConfigValue = string | { plain: string };

/** A string goes to the vault and leaves `${secret:NAME}` behind; `{ plain }` stays as it is. */
export function secretOrPlain(text: z.ZodString): z.ZodType<ConfigValue, ConfigValue> {
  return z.union([text, z.strictObject({ plain: text })]);
}

export const HeaderValues = z.record(HeaderName, secretOrPlain(HeaderText));

export const SecretHeaderNames = z
  .array(HeaderName)
  .describe('Headers whose values are secrets of the same names.');

export const OAuthSettings = z.strictObject({
  authorizationUrl: WebAddress.optional(),
  tokenUrl: WebAddress.optional(),
  clientId: z.string().optional(),
  clientSecret: z.string().optional(),
  scopes: z.array(z.string()).optional(),
  audience: z.string().optional(),
  extraParams: z.record(z.string(), z.string()).optional(),
});
export type OAuthSettings = z.output<typeof OAuthSettings>;
