export * from './columns.ts';
export * from './database.ts';
export type { Schema, Work } from './engine.ts';
export { defineMigration } from './migration.ts';
export * from './provide-database.ts';
export * from './revision.ts';
export * from './transfer/staged-schema.ts';
export * from './transfer/store-at.ts';
export type * from './transfer/store.ts';
