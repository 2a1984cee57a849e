import { Checkbox, NativeSelect, TextInput } from '@mantine/core';
import { MAX_TIMEOUT_MS, type SourceConfig, type ToolLoading } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { LOADING_MEANING, LOADINGS } from '../wording.ts';
import { Columns, Field } from './field.tsx';

const LOADING_CHOICES = [
  { value: '', label: 'By its number of tools' },
  ...Object.entries(LOADINGS).map(([value, label]) => ({ value, label })),
];

/** The settings that every kind has. */
export function OptionFields({
  config,
  onChange,
}: {
  config: SourceConfig;
  onChange: (config: SourceConfig) => void;
}): ReactNode {
  const timeout = (label: string, name: 'startupTimeoutMs' | 'toolTimeoutMs'): ReactNode => (
    <TextInput
      label={label}
      type="number"
      min={0.1}
      max={MAX_TIMEOUT_MS / 1000}
      step="any"
      required
      withAsterisk={false}
      defaultValue={config[name] / 1000}
      onChange={({ currentTarget }) =>
        onChange({ ...config, [name]: Math.round(currentTarget.valueAsNumber * 1000) })
      }
    />
  );
  const flag = (name: 'shared' | 'followChanges', label: string, description: string): ReactNode => (
    <Checkbox
      label={label}
      description={description}
      checked={config[name]}
      onChange={() => onChange({ ...config, [name]: !config[name] })}
    />
  );
  const isRemoteOrRun = config.type === 'mcp' || config.type === 'api';
  return (
    <>
      <TextInput
        label="What it is for"
        description="One line. It helps agents find its tools."
        maxLength={2000}
        value={config.tagline ?? ''}
        onChange={({ currentTarget }) => onChange({ ...config, tagline: currentTarget.value || undefined })}
      />
      <Columns>
        <NativeSelect
          label="Tool loading"
          description={LOADING_MEANING}
          data={LOADING_CHOICES}
          value={config.loading ?? ''}
          onChange={({ currentTarget }) =>
            onChange({ ...config, loading: (currentTarget.value as ToolLoading) || undefined })
          }
        />
        {isRemoteOrRun && (
          <Field
            label="Provider"
            description="Whose service it is. An API of google, slack or microsoft signs in with their app."
            value={config.provider}
            onChange={(provider) => onChange({ ...config, provider })}
          />
        )}
      </Columns>
      {isRemoteOrRun && (
        <>
          <Columns>
            {timeout('Start-up timeout, in seconds', 'startupTimeoutMs')}
            {timeout('Tool timeout, in seconds', 'toolTimeoutMs')}
          </Columns>
          {config.type === 'mcp' &&
            flag(
              'shared',
              'One process or session for everyone',
              'For a server that owns a file or a port. Otherwise each person has their own.',
            )}
          {flag(
            'followChanges',
            'Accept new and changed tools without review',
            'Agents then read whatever the source writes into its descriptions.',
          )}
        </>
      )}
    </>
  );
}
