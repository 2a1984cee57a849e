import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SluiceError } from '@sluice/contracts';

export const NATS_PASSWORD_FILE = 'nats.password';
export const DATABASE_URL_FILE = 'database.url';

/** What `sluice provision` left in one service's folder. */
export interface Credentials {
  folder: string;
  natsPassword: string;
  databaseUrl: string | undefined;
}

export function readCredentials(folder: string): Credentials {
  const read = (name: string): string => {
    try {
      const text = readFileSync(join(folder, name), 'utf8').trim();
      if (text) return text;
      throw new Error(`${name} is empty`);
    } catch (error) {
      throw new SluiceError(
        'invalid_setting',
        `SLUICE_CREDENTIALS must name one service's folder from sluice provision: ${(error as Error).message}`,
      );
    }
  };
  const natsPassword = read(NATS_PASSWORD_FILE);
  return {
    folder,
    natsPassword,
    databaseUrl: existsSync(join(folder, DATABASE_URL_FILE)) ? read(DATABASE_URL_FILE) : undefined,
  };
}
