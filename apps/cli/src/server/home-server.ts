import { SluiceError } from '@sluice/contracts';
import { homeFolder } from '@sluice/runtime';
import { readServerFile } from '../start/server-file.ts';
import { assertSecure, parseServerUrl } from './target.ts';

interface HomeServer {
  url: string;
  /** Whether it shares this machine's files. */
  isLocal: boolean;
}

/** The gateway whose auth service keeps this home. One that runs from another home is named in SLUICE_HOME_URL. */
export function findHomeServer(env: NodeJS.ProcessEnv): HomeServer | undefined {
  if (!env.SLUICE_HOME_URL) {
    const running = readServerFile(homeFolder(env));
    return running && { url: running.url, isLocal: true };
  }
  const url = parseServerUrl(env.SLUICE_HOME_URL, 'SLUICE_HOME_URL');
  assertSecure(url, "SLUICE_HOME_URL would send the owner's token");
  return { url: url.origin, isLocal: false };
}

export function homeServerUrl(env: NodeJS.ProcessEnv): string {
  const server = findHomeServer(env);
  if (server) return server.url;
  throw new SluiceError(
    'service_unavailable',
    `Sluice is not running from ${homeFolder(env)}. Start it with: sluice start`,
  );
}
