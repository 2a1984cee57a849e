import { Button, NativeSelect, Stack, Text } from '@mantine/core';
import { type GrantView, listSources, type SourceView } from '@sluice/contracts';
import { Plus } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { useAll } from '../api/hooks.ts';
import { Loaded } from '../ui/states.tsx';
import classes from './grants.module.css';
import { hasPaths, PathField } from './path-field.tsx';
import { RoleField } from './role-field.tsx';
import { ToolsField } from './tools-field.tsx';

interface GrantsEditorProps {
  grants: GrantView[];
  onChange: (grants: GrantView[]) => void;
}

/** Send what it gives through `tidied`. */
export function GrantsEditor({ grants, onChange }: GrantsEditorProps): ReactNode {
  const addButton = useRef<HTMLButtonElement>(null);
  return (
    <Loaded query={useAll(listSources, {})}>
      {(sources) => (
        <Stack gap="sm">
          {grants.length === 0 && (
            <Text size="sm" c="dimmed">
              With no grant, no source can be reached.
            </Text>
          )}
          {grants.map((grant, place) => (
            <div key={place} role="group" aria-label={`Grant ${place + 1}`} className={classes.grant}>
              <GrantFields
                grant={grant}
                sources={sources}
                onChange={(changed) => onChange(grants.with(place, changed))}
              />
              <Button
                size="xs"
                variant="default"
                className={classes.remove}
                onClick={() => {
                  addButton.current?.focus();
                  onChange(grants.toSpliced(place, 1));
                }}
              >
                Remove this grant
              </Button>
            </div>
          ))}
          <Button
            ref={addButton}
            variant="default"
            w="fit-content"
            leftSection={<Plus size={16} />}
            onClick={() => onChange([...grants, nextGrant(grants, sources)])}
          >
            Add a grant
          </Button>
        </Stack>
      )}
    </Loaded>
  );
}

/** Without the spaces around a prefix, which nobody means and which would match nothing. */
export function tidied(grants: GrantView[]): GrantView[] {
  return grants.map((grant) => ({ ...grant, path: grant.path?.trim() || undefined }));
}

/** It starts narrow: reads, on one source that has no grant yet. */
function nextGrant(grants: GrantView[], sources: SourceView[]): GrantView {
  const free = sources.find(({ slug }) => grants.every(({ source }) => source !== slug)) ?? sources[0];
  return { source: free?.slug ?? null, role: 'reader' };
}

interface GrantFieldsProps {
  grant: GrantView;
  sources: SourceView[];
  onChange: (grant: GrantView) => void;
}

function GrantFields({ grant, sources, onChange }: GrantFieldsProps): ReactNode {
  const { source, role, path, tools = [] } = grant;
  // A grant may be on a source that this person is not shown.
  const slugs = new Set([...sources.map(({ slug }) => slug), ...(source ? [source] : [])]);
  const takesPath = (slug: string | null): boolean => slug === null || hasPaths(sources, [slug]);
  return (
    <>
      <NativeSelect
        label="Source"
        data={[{ value: '', label: 'All, now and later' }, ...slugs]}
        value={source ?? ''}
        onChange={({ target }) => {
          const chosen = target.value || null;
          onChange({ ...grant, source: chosen, path: takesPath(chosen) ? path : undefined });
        }}
      />
      <RoleField role={role} onChange={(chosen) => onChange({ ...grant, role: chosen })} />
      <ToolsField
        source={source ?? undefined}
        tools={tools}
        onChange={(chosen) => onChange({ ...grant, tools: chosen.length > 0 ? chosen : undefined })}
      />
      {(path !== undefined || takesPath(source)) && (
        <PathField
          path={path ?? ''}
          isShared={source === null}
          onChange={(typed) => onChange({ ...grant, path: typed })}
        />
      )}
    </>
  );
}
