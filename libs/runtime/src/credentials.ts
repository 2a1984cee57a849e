import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SluiceError } from '@sluice/contracts';

export const NATS_PASSWORD_FILE = 'nats.password';
export const DATABASE_URL_FILE = 'database.url';

/** What `sluice provision` left in one service's folder. */
export interface Credentials {
  folder: string;
  natsPassword: string | undefined;
  databaseUrl: string | undefined;
}

export function readCredentials(folder: string): Credentials {
  const [natsPassword, databaseUrl] = [NATS_PASSWORD_FILE, DATABASE_URL_FILE].map((name) =>
    read(join(folder, name)),
  );
  if (natsPassword || databaseUrl) return { folder, natsPassword, databaseUrl };
  throw unusable(`no ${NATS_PASSWORD_FILE} or ${DATABASE_URL_FILE} can be read in ${folder}`);
}

function read(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  let text: string;
  try {
    text = readFileSync(file, 'utf8').trim();
  } catch (error) {
    throw unusable((error as Error).message);
  }
  if (!text) throw unusable(`${file} is empty`);
  return text;
}

function unusable(cause: string): SluiceError {
  return new SluiceError(
    'invalid_setting',
    `SLUICE_CREDENTIALS must name one service's folder from sluice provision: ${cause}.`,
  );
}
