import { Checkbox, Input, Stack, Text } from '@mantine/core';
import type { SourceView } from '@sluice/contracts';
import type { ReactNode } from 'react';
import classes from './grants.module.css';

interface SourceChoiceProps {
  offered: SourceView[];
  /** Leaves no choice. */
  only: string | null;
  /** Undefined stands for all. */
  chosen: string[] | undefined;
  onChange: (slugs: string[] | undefined) => void;
}

export function SourceChoice({ offered, only, chosen, onChange }: SourceChoiceProps): ReactNode {
  return (
    <Stack role="group" aria-label="Sources" gap="xs">
      <Input.Label size="md" labelElement="div">
        Sources
      </Input.Label>
      <Checkbox
        label={only ?? 'All that you may use, now and later'}
        checked={Boolean(only) || !chosen}
        disabled={Boolean(only)}
        onChange={({ target }) => onChange(target.checked ? undefined : [])}
      />
      {!only && chosen && (
        <div className={classes.choices}>
          {offered.length === 0 && (
            <Text size="sm" c="dimmed">
              There is no source to choose yet.
            </Text>
          )}
          {offered.map(({ slug }) => (
            <Checkbox
              key={slug}
              label={slug}
              checked={chosen.includes(slug)}
              onChange={({ target }) =>
                onChange(target.checked ? [...chosen, slug] : chosen.filter((each) => each !== slug))
              }
            />
          ))}
        </div>
      )}
    </Stack>
  );
}
