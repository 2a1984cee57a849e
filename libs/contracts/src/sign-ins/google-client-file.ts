import * as z from 'zod';
import { SluiceError } from '../core/errors.ts';
import type { setSignInApp } from './sign-in-app.operations.ts';

const Client = z.object({
  client_id: z.string(),
  client_secret: z.string().optional(),
  auth_uri: z.url().optional(),
  redirect_uris: z.array(z.string()).default([]),
});
const ClientFile = z.object({
  installed: Client.optional(),
  web: Client.optional(),
  type: z.string().optional(),
});

interface GoogleClient {
  app: z.input<typeof setSignInApp.input>;
  redirectUris: string[];
}

/** Reads the JSON file that Google's console gives for a "Desktop app" or a "Web application" client. */
export function readGoogleClient(text: string): GoogleClient {
  const { installed, web = installed, type } = ClientFile.safeParse(parsed(text)).data ?? {};
  if (!web) {
    const found =
      type === 'service_account' ? "This is a service account's key." : 'This file holds no OAuth client.';
    throw new SluiceError(
      'invalid_input',
      `${found} In Google's console, make an OAuth client of the type "Desktop app" or "Web application", and download its JSON.`,
    );
  }
  const {
    client_id: clientId,
    client_secret: clientSecret,
    auth_uri: authUri,
    redirect_uris: redirectUris,
  } = web;
  const service = authUri ? new URL(authUri).origin : 'google';
  return { app: { service, clientId, clientSecret, loopbackOnly: web === installed }, redirectUris };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message would quote the file, which holds a secret.
    throw new SluiceError('invalid_json', 'The file is not JSON in UTF-8. Download it again from Google.');
  }
}
