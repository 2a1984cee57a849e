import { CloseButton, NativeSelect, TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { listAgents, listSources, Outcome } from '@sluice/contracts';
import { type ReactNode, useId, useState } from 'react';
import { useSnapshot } from '../api/hooks.ts';
import classes from './activity.module.css';
import { auditFiltersOf, type Filters } from './filters.ts';
import { localFieldOf, type Period, PERIODS } from './periods.ts';
import { OUTCOMES } from './wording.ts';

const TYPING_MS = 300;

export function FilterBar({ chosen, change }: Filters): ReactNode {
  const sources = useSnapshot(listSources, { limit: 1000 }).data?.items.map(({ slug }) => slug);
  const agents = useSnapshot(listAgents, { limit: 1000 }).data?.items.map(({ name }) => name);
  const timeField = (label: string, name: 'since' | 'until'): ReactNode => (
    <TextInput
      size="sm"
      type="datetime-local"
      className={classes.timeField}
      label={label}
      max="9999-01-01T00:00"
      defaultValue={localFieldOf(chosen[name])}
      onChange={({ target }) => change({ [name]: new Date(target.value).toJSON() ?? undefined })}
    />
  );
  return (
    <div role="search" aria-label="Filters" className={classes.filters}>
      <NativeSelect
        size="sm"
        label="Period"
        className={classes.periodField}
        data={Object.entries(PERIODS).map(([value, { label }]) => ({ value, label }))}
        value={chosen.period}
        onChange={({ target }) =>
          change({ period: target.value as Period, since: auditFiltersOf(chosen).since })
        }
      />
      <NameField
        label="Source"
        known={sources}
        value={chosen.source}
        onChange={(source) => change({ source })}
      />
      <NameField label="Agent" known={agents} value={chosen.agent} onChange={(agent) => change({ agent })} />
      <NameField label="Tool" value={chosen.tool} onChange={(tool) => change({ tool })} />
      <NativeSelect
        size="sm"
        label="Outcome"
        data={[
          { value: '', label: 'Any' },
          ...Outcome.options.map((value) => ({ value, label: OUTCOMES[value].label })),
        ]}
        value={chosen.outcome ?? ''}
        onChange={({ target }) => change({ outcome: Outcome.safeParse(target.value).data })}
      />
      {chosen.period === 'custom' && (
        <>
          {timeField('From', 'since')}
          {timeField('Before', 'until')}
        </>
      )}
    </div>
  );
}

interface NameFieldProps {
  label: string;
  /** Suggestions only: the log also names what has been removed. */
  known?: string[];
  value: string | undefined;
  onChange: (value: string | undefined) => void;
}

function NameField({ label, known, value = '', onChange }: NameFieldProps): ReactNode {
  const list = useId();
  const [typed, setTyped] = useState({ over: value, text: value });
  if (typed.over !== value) setTyped({ over: value, text: typed.text.trim() === value ? typed.text : value });
  const apply = useDebouncedCallback((text: string) => onChange(text.trim() || undefined), TYPING_MS);
  const type = (text: string): void => {
    setTyped({ over: value, text });
    apply(text);
  };
  return (
    <div>
      <TextInput
        size="sm"
        label={label}
        placeholder="Any"
        list={known && list}
        maxLength={256}
        autoCapitalize="off"
        autoComplete="off"
        spellCheck={false}
        value={typed.text}
        onChange={({ target }) => type(target.value)}
        rightSection={
          typed.text && (
            <CloseButton size="sm" aria-label={`Any ${label.toLowerCase()}`} onClick={() => type('')} />
          )
        }
      />
      <datalist id={list}>
        {known?.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </div>
  );
}
