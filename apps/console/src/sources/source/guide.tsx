import { Paper, Stack, Textarea } from '@mantine/core';
import { type ListedSource, readGuide, setGuide } from '@sluice/contracts';
import { BookOpen } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAction, useCurrent } from '../../api/hooks.ts';
import { useIsAdmin } from '../../shell/workspace.ts';
import { ExactBlock } from '../../text/exact.tsx';
import { Form } from '../../ui/form.tsx';
import { Section } from '../../ui/page.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';
import classes from '../sources.module.css';
import { SaveRow, UNSAVED } from './save-row.tsx';

export function Guide({ source: { slug } }: { source: ListedSource }): ReactNode {
  const isAdmin = useIsAdmin();
  return (
    <Section
      title="Guide"
      lead="Your team's notes on how to use this source, in Markdown. Agents read them with read_guide."
    >
      <Loaded query={useCurrent(readGuide, { slug })}>
        {({ guide }) => {
          if (isAdmin) return <GuideForm slug={slug} saved={guide ?? ''} />;
          return guide ? (
            <Paper p="xs">
              <ExactBlock>{guide}</ExactBlock>
            </Paper>
          ) : (
            <Empty icon={BookOpen} title="It has no guide">
              An admin can write one.
            </Empty>
          );
        }}
      </Loaded>
    </Section>
  );
}

function GuideForm({ slug, saved }: { slug: string; saved: string }): ReactNode {
  const [edited, setEdited] = useState<string>();
  const text = edited ?? saved;
  const save = useAction(setGuide);
  const isSaved = text.trim() === saved.trim();
  return (
    <Form onSubmit={() => save.mutate({ slug, guide: text.trim() ? text : null })}>
      <Stack>
        <Textarea
          aria-label="Text of the guide"
          placeholder="Which projects to use, what to avoid, an example that works."
          className={classes.code}
          rows={16}
          resize="vertical"
          value={text}
          onChange={({ currentTarget }) => setEdited(currentTarget.value)}
        />
        <SaveRow
          verb="Save the guide"
          action={save}
          outcome={isSaved ? save.isSuccess && 'Saved.' : UNSAVED}
        />
      </Stack>
    </Form>
  );
}
