import { Button, Paper, Stack, Textarea, TextInput } from '@mantine/core';
import {
  parseInput,
  parseJson,
  SourceConfig,
  type SourceDetail,
  stringifyJson,
  updateSource,
} from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { hasCode } from '../../api/client.ts';
import { useSteps } from '../../api/hooks.ts';
import { Form } from '../../ui/form.tsx';
import { Section } from '../../ui/page.tsx';
import { ConnectionFields } from '../form/connection-fields.tsx';
import { type Draft, requestOf, secretsToType } from '../form/draft.ts';
import { OptionFields } from '../form/option-fields.tsx';
import classes from '../sources.module.css';
import { refusalOf } from '../wording.ts';
import { SaveRow, testedOutcome, UNSAVED } from './save-row.tsx';

export function SettingsForm({ source }: { source: SourceDetail }): ReactNode {
  // What the form started from. Whatever others change meanwhile stays.
  const [base, setBase] = useState(source);
  const [draft, setDraft] = useState<Draft>({ config: source.config, typed: {} });
  const [json, setJson] = useState<string>();
  const [jsonError, setJsonError] = useState<Error | null>(null);
  const [asksForAll, setAsksForAll] = useState(false);
  const [saves, setSaves] = useState(0);
  const configOf = (text: string | undefined): SourceConfig =>
    text === undefined ? draft.config : parseInput(SourceConfig, parseJson(text));
  const save = useSteps((client) =>
    client.call(updateSource, {
      slug: base.slug,
      base: base.config,
      ...requestOf({ ...draft, config: configOf(json) }),
    }),
  );
  const submit = (): void =>
    save.mutate(undefined, {
      onSuccess(saved) {
        setBase(saved);
        setDraft({ config: saved.config, typed: {} });
        setJson(json && stringifyJson(saved.config, 2));
        setAsksForAll(false);
        setSaves(saves + 1);
      },
      onError(error) {
        if (!hasCode(error, 'secret_missing')) return;
        setAsksForAll(true);
        if (json !== undefined) switchView();
      },
    });
  const switchView = (): void => {
    try {
      setDraft({ ...draft, config: configOf(json) });
      setJson(json === undefined ? stringifyJson(draft.config, 2) : undefined);
      setJsonError(null);
    } catch (error) {
      setJsonError(error as Error);
    }
  };
  const setConfig = (config: SourceConfig): void => setDraft({ ...draft, config });
  const isChanged = (json ?? stringifyJson(draft.config, 2)) !== stringifyJson(base.config, 2);
  const switcher = (
    <Button variant="default" size="xs" onClick={switchView}>
      {json === undefined ? 'Edit as JSON' : 'Edit in the form'}
    </Button>
  );
  return (
    <Form onSubmit={submit}>
      <Section
        title="Settings"
        lead="Stored secrets do not follow a source to another address or command."
        aside={switcher}
      >
        <Paper p="lg">
          {/* Some fields keep what was typed, and start again after each save. */}
          <Stack key={saves}>
            {json === undefined ? (
              <>
                <TextInput
                  label="Name"
                  placeholder={base.slug}
                  maxLength={200}
                  value={draft.config.name ?? ''}
                  onChange={({ currentTarget }) =>
                    setConfig({ ...draft.config, name: currentTarget.value || undefined })
                  }
                />
                <ConnectionFields
                  draft={draft}
                  saved={base.config}
                  onChange={setDraft}
                  secretNames={secretsToType(draft.config, asksForAll ? undefined : base)}
                />
                <OptionFields config={draft.config} onChange={setConfig} />
              </>
            ) : (
              <Textarea
                aria-label="Every setting, as JSON"
                className={classes.code}
                rows={20}
                spellCheck={false}
                resize="vertical"
                value={json}
                onChange={({ currentTarget }) => setJson(currentTarget.value)}
              />
            )}
          </Stack>
        </Paper>
        <SaveRow
          verb="Save and test"
          action={{ isPending: save.isPending, error: jsonError ?? refusalOf(save.error) }}
          outcome={isChanged ? UNSAVED : testedOutcome(save.data)}
        />
      </Section>
    </Form>
  );
}
