import {
  Catch,
  type DynamicModule,
  type ExceptionFilter,
  type INestMicroservice,
  Module,
  type Type,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { type CancelSignal, Drain, Settings } from '@sluice/runtime';
import { Bus } from './bus.ts';
import { BusServer } from './bus-server.ts';
import type { BusEnds } from './transport.ts';

export interface RunningService {
  /** Where it serves HTTP, if it does. */
  url?: string;
  /** Lets the work under way finish, within the limit for that or until `hurry` aborts. */
  stop(hurry?: CancelSignal): Promise<void>;
}

/** What each app exports. */
export type StartService = (ends: BusEnds, settings: Settings) => Promise<RunningService>;

@Module({})
class ServiceModule {}

/** `module`, with `Bus`, `BusServer`, `Drain` and `Settings` injectable everywhere in it. */
function withBus(module: Type, { client, server }: BusEnds, drain: Drain, settings: Settings): DynamicModule {
  const providers = [
    { provide: Bus, useValue: client },
    { provide: BusServer, useValue: server },
    { provide: Drain, useValue: drain },
    { provide: Settings, useValue: settings },
  ];
  return { module: ServiceModule, global: true, imports: [module], providers, exports: providers };
}

/** Hands a handler's error to the transport as it is, where Nest would replace it with a generic one. */
@Catch()
class PassErrorsOn implements ExceptionFilter {
  catch(error: unknown): never {
    throw error;
  }
}

/** `listen` is for a service that also serves HTTP. It runs once the service is on the bus, and gives its URL. */
export function messageService(
  module: Type,
  listen?: (app: INestMicroservice) => Promise<string>,
): StartService {
  return async (ends, settings) => {
    const drain = new Drain();
    ends.server.instance = ends.client.instance;
    if (ends.server.draining) drain.add(ends.server.draining);
    const app = await NestFactory.createMicroservice(withBus(module, ends, drain, settings), {
      strategy: ends.server,
      // Start-up errors reach the operator through the CLI, once.
      logger: false,
      abortOnError: false,
    });
    app.useGlobalFilters(new PassErrorsOn());
    await app.listen();
    for (const step of ends.server.onceListening) step();
    const stop = (hurry?: CancelSignal): Promise<void> =>
      drain.run(settings.limits.drainMs, hurry).then(() => app.close());
    return { url: await listen?.(app), stop };
  };
}
