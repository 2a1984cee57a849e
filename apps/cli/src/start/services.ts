import {
  InProcessTransport,
  type NatsAccess,
  NatsTransport,
  type RunningService,
  type StartService,
} from '@sluice/bus';
import { SERVICES, type ServiceName } from '@sluice/contracts';
import type { CancelSignal, Settings } from '@sluice/runtime';
import { serveHealth } from './health-server.ts';

export const APPS: Record<ServiceName, () => Promise<{ start: StartService }>> = {
  vault: () => import('@sluice/vault'),
  library: () => import('@sluice/library'),
  auth: () => import('@sluice/auth'),
  registry: () => import('@sluice/registry'),
  connectors: () => import('@sluice/connectors'),
  gateway: () => import('@sluice/gateway'),
};

export async function loadAllApps(): Promise<void> {
  for (const name of SERVICES) await APPS[name]();
}

export async function startEmbedded(settings: Settings): Promise<RunningService> {
  const transport = new InProcessTransport();
  const running: RunningService[] = [];
  const stop = async (hurry?: CancelSignal): Promise<void> => {
    for (const service of running.toReversed()) await service.stop(hurry);
  };
  try {
    for (const name of SERVICES) {
      const { start } = await APPS[name]();
      running.push(await start(await transport.join(name), settings));
    }
  } catch (error) {
    await stop();
    throw error;
  }
  return { url: running.at(-1)?.url, stop };
}

export async function startOnNats(
  name: ServiceName,
  nats: NatsAccess,
  settings: Settings,
  healthPort?: number,
): Promise<RunningService> {
  const ends = await new NatsTransport(nats).join(name);
  const { start } = await APPS[name]();
  const service = await start(ends, settings).catch(async (error: unknown) => {
    await ends.client.close();
    throw error;
  });
  let isStopping = false;
  const stop = async (hurry?: CancelSignal): Promise<void> => {
    isStopping = true;
    await service.stop(hurry);
    await ends.client.close();
  };
  if (healthPort !== undefined) {
    await serveHealth(ends.client, settings.address.host, healthPort, () => isStopping).catch(
      async (error: unknown) => {
        await stop();
        throw error;
      },
    );
  }
  return { url: service.url, stop };
}
