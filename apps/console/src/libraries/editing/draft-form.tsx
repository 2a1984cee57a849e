import { Alert, Button, Group, Stack, Text, Textarea } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { FileContent } from '@sluice/contracts';
import { type KeyboardEvent, type ReactNode, useMemo, useRef, useState } from 'react';
import { useLocation } from 'wouter';
import { useSteps } from '../../api/hooks.ts';
import { Confirm } from '../../ui/confirm.tsx';
import { Form } from '../../ui/form.tsx';
import { ActionBar } from '../../ui/page.tsx';
import { ChangeFailure } from '../change-failure.tsx';
import classes from '../libraries.module.css';
import { Document } from '../markdown/document.tsx';
import { meantPath, PathField } from '../path-field.tsx';
import { useLibrary } from '../places.ts';
import { Switcher } from '../switcher.tsx';
import { Conflict, Obstacle } from './conflict.tsx';
import { type Base, type Draft, useDrafts } from './drafts.ts';
import { fieldTextOf } from './field-text.ts';
import { CLASH_MARK, merge } from './merge.ts';
import { save, type Saving } from './save.ts';

const AT_ONCE = { isPending: false, error: null };

/** `place` is the path in the page's address, by which the draft is kept. */
export function DraftForm({ place, start }: { place: string; start: Draft }): ReactNode {
  const { library, hrefOf } = useLibrary();
  const drafts = useDrafts();
  const [, navigate] = useLocation();
  const [draft, setDraft] = useState(start);
  const [mode, setMode] = useState('Write');
  const [asks, { open: ask, close }] = useDisclosure();
  const field = useRef<HTMLTextAreaElement>(null);
  const original = useMemo(() => fieldTextOf(draft.base.content), [draft.base]);
  const isNew = draft.base.version === 0;

  const change = (changes: Partial<Draft>): void => {
    const next = { ...draft, ...changes };
    setDraft(next);
    drafts.keep(place, changes.base || next.text !== original ? next : undefined);
  };
  const leave = (path: string): void => {
    drafts.keep(place, undefined);
    navigate(hrefOf('files', path), { replace: true });
  };
  const saving = useSteps(async (client, given: Draft): Promise<Saving> => {
    const result = await save(client, library, given);
    // By now the person may have gone to another page, or come back and typed on.
    if (result.outcome === 'saved' && field.current) leave(result.path);
    else if (result.outcome === 'saved' && drafts.get(place)?.text === given.text)
      drafts.keep(place, undefined);
    if (result.outcome === 'gone' && field.current)
      change({ base: { version: 0, content: given.base.content } });
    return result;
  });
  const type = (changes: Partial<Draft>): void => {
    change(changes);
    // Allowing a held save would now leave this out.
    if (saving.isError) saving.reset();
  };
  const combine = (theirs: FileContent): void => {
    change({ base: baseOf(theirs), text: merge(original, draft.text, fieldTextOf(theirs.content!)) });
    saving.reset();
    setMode('Write');
    field.current?.focus();
  };
  const submit = (): void => {
    if (saving.isPending) return;
    if (isNew || draft.text !== original) saving.mutate(draft);
    else leave(draft.path);
  };
  const saveOnKey = (event: KeyboardEvent<HTMLTextAreaElement>): void => {
    if (!(event.ctrlKey || event.metaKey) || event.key !== 's') return;
    event.preventDefault();
    event.currentTarget.form!.requestSubmit();
  };

  const result = saving.data;
  return (
    <>
      <Form onSubmit={submit}>
        <Stack gap="sm">
          {result?.outcome === 'changed' ? (
            <Conflict
              original={original}
              theirs={result.theirs}
              onCombine={() => combine(result.theirs)}
              onReplace={() => saving.mutate({ ...draft, base: baseOf(result.theirs) })}
            />
          ) : (
            result && <Obstacle {...result} />
          )}
          {draft.text.includes(CLASH_MARK) && (
            <Alert color="yellow" role="status">
              You both changed the same lines. Both texts are there, each place under {CLASH_MARK}. Keep what
              is right, and remove the marks.
            </Alert>
          )}
          {isNew && (
            <PathField
              label="Path"
              isFile
              readOnly={saving.isPending}
              value={draft.path}
              onChange={(path) => type({ path })}
            />
          )}
          <Switcher label="Mode" choices={['Write', 'Preview']} value={mode} onChange={setMode} />
          {mode === 'Preview' && <Document path={meantPath(draft.path, true)} text={draft.text} />}
          <Textarea
            ref={field}
            aria-label="Markdown"
            display={mode === 'Write' ? undefined : 'none'}
            classNames={{ input: classes.editor }}
            resize="vertical"
            autoFocus={!isNew}
            readOnly={saving.isPending}
            value={draft.text}
            onChange={({ target }) => type({ text: target.value })}
            onKeyDown={saveOnKey}
          />
          <ActionBar>
            <ChangeFailure of={saving} />
            <Group gap="xs">
              <Button type="submit" loading={saving.isPending}>
                Save
              </Button>
              <Button variant="default" onClick={draft.text === original ? () => leave(place) : ask}>
                Cancel
              </Button>
            </Group>
          </ActionBar>
        </Stack>
      </Form>
      <Confirm
        title="Discard your changes?"
        verb="Discard them"
        color="red"
        opened={asks}
        action={AT_ONCE}
        onConfirm={() => leave(place)}
        onClose={close}
      >
        <Text size="sm">What you typed is not saved anywhere.</Text>
      </Confirm>
    </>
  );
}

function baseOf({ version, content = '' }: FileContent): Base {
  return { version, content };
}
