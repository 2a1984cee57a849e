import { type Icon, type Rules, SluiceError, type SourceConfig } from '@sluice/contracts';

/** A source as its file gives it, credentials included. */
export interface Reading {
  config: SourceConfig;
  enabled: boolean;
  rules?: Rules;
  guide?: string;
  icon?: Icon;
  /** What was changed or left out. */
  notes: string[];
}

/** One server of a client's file, or one source folder. */
export interface Entry {
  name: string;
  /** Tells it from another of the same name. */
  qualifier?: string;
  read(): Reading | Promise<Reading>;
}

export interface Skipped {
  name: string;
  reason: string;
}

const ENTRY_FAULTS = ['invalid_input', 'insecure_credential', 'source_exists'];

/** Rethrows an error that is not this entry's alone. */
export function skippedFor(name: string, error: unknown): Skipped {
  if (error instanceof SluiceError && ENTRY_FAULTS.includes(error.code))
    return { name, reason: error.message };
  throw error;
}
