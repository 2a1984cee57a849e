import * as z from 'zod';
import { Slug } from '../core/names.ts';
import type { AuditSubject } from '../core/operation.ts';
import { MAX_TIMEOUT_MS, SecretName } from './config-values.ts';

export const SourceRef = z.strictObject({ slug: Slug });
export const Wait = z
  .boolean()
  .default(true)
  .describe('Wait for the connection test. If false, it runs behind.');
export const SecretValues = z.record(SecretName, z.string().min(1).max(65_536));
export const PROBE_TIMEOUT_MS = MAX_TIMEOUT_MS + 20_000;

export function aboutSource({ slug }: { slug: string }): AuditSubject {
  return { source: slug };
}
