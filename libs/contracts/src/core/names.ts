import * as z from 'zod';

export const Slug = z
  .string()
  .max(64)
  .regex(/^[a-z0-9-]+$/, 'Use only lower-case letters, digits and hyphens');

export const AgentName = z
  .string()
  .max(64)
  .regex(
    /^[\p{L}\p{N}]([\p{L}\p{M}\p{N} ._@-]*[\p{L}\p{M}\p{N}])?$/u,
    'Start and end with a letter or digit, with only spaces and . _ @ - between',
  );

// Strict, so that a key pasted in place of its id never reaches the audit log.
export const KeyId = z
  .string()
  .regex(/^key_[0-9a-f]{20}$/, 'Give the id that `sluice key list` shows, such as key_…');

/** What a person signs in with. Letter case does not tell two people apart. */
export const PersonName = AgentName;

export const Time = z.iso.datetime({ offset: true });

export const DEFAULT_WORKSPACE = 'default';
