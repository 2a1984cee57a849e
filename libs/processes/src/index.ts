export * from './process-groups.ts';
export * from './file-lock.ts';
