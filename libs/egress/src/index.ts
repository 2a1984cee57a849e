export { EgressError } from './egress-error.ts';
export { guardedAgent } from './guarded-agent.ts';
export { type GuardedFetch, guardedFetch } from './guarded-fetch.ts';
export { isPublicAddress } from './public-address.ts';
