export * from './clean-up.ts';
export * from './conformance.ts';
export * from './eventually.ts';
export * from './nats.ts';
export * from './ports.ts';
export * from './postgres.ts';
export * from './programs.ts';
export * from './is-running.ts';
