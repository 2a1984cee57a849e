import { Group } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './libraries.module.css';

interface SwitcherProps {
  label: string;
  choices: string[];
  value: string;
  onChange: (choice: string) => void;
  /** At the other end of its line. */
  children?: ReactNode;
}

/** Chooses between ways to show one thing. */
export function Switcher({ label, choices, value, onChange, children }: SwitcherProps): ReactNode {
  return (
    <Group justify="space-between" gap="xs">
      <div role="group" aria-label={label} className={classes.switcher}>
        {choices.map((choice) => (
          <button
            key={choice}
            type="button"
            aria-pressed={choice === value}
            className="mantine-focus-auto"
            onClick={() => onChange(choice)}
          >
            {choice}
          </button>
        ))}
      </div>
      {children}
    </Group>
  );
}
