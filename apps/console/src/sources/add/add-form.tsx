import { Button, Group, Paper, Stack, Text, TextInput } from '@mantine/core';
import { addSource, removeSource, type SourceDetail, updateSource } from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { useAction, useSteps } from '../../api/hooks.ts';
import { SignInButton } from '../../sign-ins/sign-in-button.tsx';
import { ExactBlock } from '../../text/exact.tsx';
import { Form } from '../../ui/form.tsx';
import { Failure } from '../../ui/states.tsx';
import { Connected } from '../connected.tsx';
import { ConnectionFields } from '../form/connection-fields.tsx';
import { BLANK_CONFIGS, type Draft, requestOf, secretsToType } from '../form/draft.ts';
import { Columns, Field, More } from '../form/field.tsx';
import { OptionFields } from '../form/option-fields.tsx';
import type { Kind } from '../kinds.ts';
import { Trouble } from '../trouble.tsx';
import { refusalOf, wantsSignIn } from '../wording.ts';

/** The first test saves the source. If it fails, the form stays, and goes on to change that source. */
export function AddForm({ kind }: { kind: Kind }): ReactNode {
  const [, navigate] = useLocation();
  const [draft, setDraft] = useState<Draft>({ config: BLANK_CONFIGS[kind], typed: {} });
  const [ownSlug, setOwnSlug] = useState<string>();
  const [saved, setSaved] = useState<SourceDetail>();
  const slug = saved?.slug ?? ownSlug ?? slugFor(draft.config.name ?? '');
  const discard = useAction(removeSource);
  const test = useSteps(async (client) => {
    const request = { slug, ...requestOf(draft) };
    // An admin is answered in full.
    setSaved(
      (await (saved ? client.call(updateSource, request) : client.call(addSource, request))) as SourceDetail,
    );
  });
  if (saved?.connectionStatus === 'connected') return <Connected title="Connected" source={saved} />;
  return (
    <Form onSubmit={() => test.isPending || test.mutate(undefined)}>
      <Stack>
        <Paper p="lg">
          <Stack>
            <Columns>
              <TextInput
                label="Name"
                description="What people call it."
                required
                withAsterisk={false}
                maxLength={200}
                value={draft.config.name ?? ''}
                onChange={({ currentTarget }) =>
                  setDraft({ ...draft, config: { ...draft.config, name: currentTarget.value } })
                }
              />
              <Field
                label="Slug"
                description="What agents call it. It cannot be changed."
                required
                pattern="[a-z0-9\-]{1,64}"
                title="Lower-case letters, digits and hyphens"
                readOnly={!!saved}
                value={slug}
                onChange={(text = '') => setOwnSlug(text)}
              />
            </Columns>
            <ConnectionFields draft={draft} onChange={setDraft} secretNames={secretsToType(draft.config)} />
            <More label="More settings">
              <OptionFields config={draft.config} onChange={(config) => setDraft({ ...draft, config })} />
            </More>
          </Stack>
        </Paper>
        {saved && test.isSuccess && (
          <Trouble source={saved}>
            {saved.stderrTail && <ExactBlock>{saved.stderrTail}</ExactBlock>}
            {wantsSignIn(saved) && <SignInButton account={{ slug }}>Sign in</SignInButton>}
          </Trouble>
        )}
        <Failure error={refusalOf(test.error) ?? discard.error} />
        <Group gap="xs">
          <Button type="submit" loading={test.isPending}>
            {saved ? 'Test again' : 'Add and test'}
          </Button>
          {test.isPending && (
            <Text role="status" size="sm" c="dimmed">
              Connecting. A first start can take a minute.
            </Text>
          )}
          {saved && !test.isPending && (
            <>
              <Button variant="default" component={Link} href={`/sources/${slug}`}>
                Keep it for now
              </Button>
              <Button
                variant="default"
                loading={discard.isPending}
                onClick={() => discard.mutate({ slug }, { onSuccess: () => navigate('/sources') })}
              >
                Discard it
              </Button>
            </>
          )}
        </Group>
      </Stack>
    </Form>
  );
}

/** Only a suggestion: a name in another script gives none, and the person types one. */
function slugFor(name: string): string {
  const words = name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words?.join('-').slice(0, 64) ?? '';
}
