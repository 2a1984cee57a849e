import { ActionIcon, Button, Checkbox, Group, Input, Stack } from '@mantine/core';
import { type ConfigValue, secretNamesIn } from '@sluice/contracts';
import { Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { SecretField } from '../../ui/secret-field.tsx';
import { Field } from './field.tsx';

type Values = Record<string, ConfigValue>;

interface Entry {
  id: number;
  name: string;
  typed: string;
  isSecret: boolean;
  /** The references that it had, which stand until something is typed. */
  stored?: string;
}

interface NamedValuesProps {
  noun: 'header' | 'variable';
  label: string;
  values: Values;
  saved: Values | undefined;
  onChange: (values: Values) => void;
}

/** Headers or environment variables, each of which goes to the vault unless it is marked as no secret. */
export function NamedValues({ noun, label, values, saved, onChange }: NamedValuesProps): ReactNode {
  const [entries, setEntries] = useState(() =>
    Object.entries(values).map(([name, value], id) => entryOf(id, name, value, saved?.[name])),
  );
  const replace = (all: Entry[]): void => {
    setEntries(all);
    onChange(Object.fromEntries(all.filter(({ name }) => name).map((entry) => [entry.name, valueOf(entry)])));
  };
  const add = (): void =>
    replace([...entries, { id: (entries.at(-1)?.id ?? 0) + 1, name: '', typed: '', isSecret: true }]);
  return (
    <Stack role="group" aria-label={label} gap="xs" align="stretch">
      {entries.length > 0 && (
        <Input.Label size="md" labelElement="div" mb={-6}>
          {label}
        </Input.Label>
      )}
      {entries.map((entry, at) => {
        const change = (changes: Partial<Entry>): void => replace(entries.with(at, { ...entry, ...changes }));
        const { id, name, typed, isSecret, stored } = entry;
        const isRepeated = !!name && entries.findIndex((other) => other.name === name) < at;
        const value = { 'aria-label': `Value of ${noun} ${at + 1}`, flex: '3 1 12rem', value: typed };
        return (
          <Group key={id} gap="xs">
            <Field
              ref={(input) => input?.setCustomValidity(isRepeated ? `Another ${noun} has this name.` : '')}
              aria-label={`Name of ${noun} ${at + 1}`}
              placeholder={noun === 'header' ? 'X-Api-Key' : 'API_KEY'}
              flex="2 1 10rem"
              autoFocus={!name && !typed}
              required={!!typed}
              value={name}
              onChange={(text = '') => change({ name: text.trim() })}
            />
            {isSecret ? (
              <SecretField
                {...value}
                placeholder={stored ? 'Type to replace the secret' : 'Value'}
                required={!!name && !stored}
                onChange={({ currentTarget }) => change({ typed: currentTarget.value })}
              />
            ) : (
              <Field
                {...value}
                placeholder="Value"
                required={!!stored}
                onChange={(text = '') => change({ typed: text })}
              />
            )}
            <Checkbox label="Secret" checked={isSecret} onChange={() => change({ isSecret: !isSecret })} />
            <ActionIcon
              aria-label={`Remove ${noun} ${at + 1}`}
              variant="subtle"
              color="gray"
              onClick={() => replace(entries.toSpliced(at, 1))}
            >
              <X size={16} />
            </ActionIcon>
          </Group>
        );
      })}
      <Button variant="default" size="xs" w="fit-content" leftSection={<Plus size={14} />} onClick={add}>
        Add a {noun}
      </Button>
    </Stack>
  );
}

function entryOf(id: number, name: string, value: ConfigValue, saved: ConfigValue | undefined): Entry {
  if (typeof value !== 'string') return { id, name, typed: value.plain, isSecret: false };
  if (secretNamesIn(value).length > 0) return { id, name, typed: '', isSecret: true, stored: value };
  // Text that is not saved yet is on its way to the vault.
  return { id, name, typed: value, isSecret: value !== saved };
}

function valueOf({ typed, isSecret, stored = '' }: Entry): ConfigValue {
  return isSecret ? typed || stored : { plain: typed };
}
