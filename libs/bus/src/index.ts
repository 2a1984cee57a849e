export { Bus, NoResponders, type RequestOptions } from './bus.ts';
export { BusServer } from './bus-server.ts';
export * from './handles.ts';
export * from './in-process/in-process-transport.ts';
export * from './nats/nats-transport.ts';
export type { BusContext } from './request.ts';
export * from './service.ts';
export * from './transport.ts';
