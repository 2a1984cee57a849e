import { resolve } from 'node:path';
import { SluiceError } from '@sluice/contracts';

export function isPostgresUrl(text: string): boolean {
  return /^postgres(ql)?:\/\//i.test(text);
}

/** The URL of a PostgreSQL database, or the folder of the SQLite files. No message repeats any of `text`. */
export function readDatabaseUrl(text: string): string {
  if (text.startsWith('sqlite:')) return resolve(text.slice('sqlite:'.length));
  if (!isPostgresUrl(text)) {
    throw new SluiceError(
      'invalid_setting',
      'DATABASE_URL must be postgres://USER:PASSWORD@HOST/DATABASE or sqlite:FOLDER. Unset it to use SLUICE_HOME.',
    );
  }
  const url = URL.parse(text);
  // A raw slash in a password ends the host, and the rest of the password would be shown as the database's name.
  if (!url || `${url.pathname}${url.search}${url.hash}`.includes('@') || /%(?![\da-f]{2})/i.test(text)) {
    throw new SluiceError(
      'invalid_setting',
      'DATABASE_URL is not a valid URL. Check its host and port, and percent-encode any of / ? # @ % in the password.',
    );
  }
  // The driver checks the certificate in these modes too, and warns that a later version may not.
  if (/^(prefer|require|verify-ca)$/.test(url.searchParams.get('sslmode') ?? ''))
    url.searchParams.set('sslmode', 'verify-full');
  return url.href;
}
