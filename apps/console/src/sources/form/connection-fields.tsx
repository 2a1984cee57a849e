import { BASIC_SECRET, BEARER_SECRET, type SourceConfig } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { SecretField } from '../../ui/secret-field.tsx';
import { ApiFields } from './api-fields.tsx';
import type { Draft } from './draft.ts';
import type { BlockProps } from './field.tsx';
import { FolderFields } from './folder-fields.tsx';
import { ProcessFields } from './process-fields.tsx';
import { RemoteFields } from './remote-fields.tsx';

const SECRET_LABELS = new Map([
  [BEARER_SECRET, 'Token'],
  [BASIC_SECRET, 'User and password, as USER:PASSWORD'],
]);

interface ConnectionFieldsProps {
  draft: Draft;
  saved?: SourceConfig;
  onChange: (draft: Draft) => void;
  secretNames: string[];
}

/** What a source runs, reads or contacts. Settings that have no field here stay as they are. */
export function ConnectionFields({ draft, saved, onChange, secretNames }: ConnectionFieldsProps): ReactNode {
  const { config, typed } = draft;
  const secrets = secretNames.map((name) => (
    <SecretField
      key={name}
      label={SECRET_LABELS.get(name) ?? `Secret ${name}`}
      description="It goes to the vault, and from there only to this source. No agent sees it."
      required
      value={Object.hasOwn(typed, name) ? typed[name] : ''}
      onChange={({ currentTarget }) => onChange({ config, typed: { ...typed, [name]: currentTarget.value } })}
    />
  ));
  const bound = <Block extends object>(key: string, block: Block): BlockProps<Block> => ({
    block,
    saved: (saved as Record<string, Block> | undefined)?.[key],
    secrets,
    change: (changes) => onChange({ typed, config: { ...config, [key]: { ...block, ...changes } } }),
  });
  if (config.type === 'library') return null;
  if (config.type === 'local') return <FolderFields {...bound('local', config.local)} />;
  if (config.type === 'api') return <ApiFields {...bound('api', config.api)} />;
  const { mcp } = config;
  return mcp.transport === 'stdio' ? (
    <ProcessFields {...bound('mcp', mcp)} />
  ) : (
    <RemoteFields {...bound('mcp', mcp)} />
  );
}
