import { DEFAULT_RUNNER } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { Field } from './field.tsx';

export function RunnerField({
  runner,
  change,
}: {
  runner?: string;
  change: (changes: { runner?: string }) => void;
}): ReactNode {
  return (
    <Field
      label="Runner"
      description="Only if Sluice runs on several machines: the SLUICE_RUNNER of the one that has it."
      placeholder={DEFAULT_RUNNER}
      maxLength={64}
      pattern="[a-z0-9\-]+"
      title="Lower-case letters, digits and hyphens"
      value={runner}
      onChange={(name) => change({ runner: name })}
    />
  );
}
