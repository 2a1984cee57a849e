import { Alert, Button, Group, NativeSelect, Text, Textarea, TextInput } from '@mantine/core';
import { callTool, type JsonObject, parseJson, type SourceTool } from '@sluice/contracts';
import { Inbox } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { hasCode } from '../../api/client.ts';
import { useSteps } from '../../api/hooks.ts';
import { Exact } from '../../text/exact.tsx';
import { Form } from '../../ui/form.tsx';
import { Section } from '../../ui/page.tsx';
import { Panel } from '../../ui/panel.tsx';
import { Failure } from '../../ui/states.tsx';
import classes from '../sources.module.css';
import { argumentsOf, type Parameter, parametersOf } from './parameters.ts';
import { ToolResult } from './tool-result.tsx';

export function TryForm({ tool, schema }: { tool: SourceTool; schema: unknown }): ReactNode {
  const parameters = parametersOf(schema);
  const [asJson, setAsJson] = useState(false);
  const run = useSteps((client, form: HTMLFormElement) => {
    const typed = new FormData(form).getAll('argument') as string[];
    const input = asJson ? (parseJson(typed[0]!) as JsonObject) : argumentsOf(parameters, typed);
    return client.call(callTool, { name: tool.name, arguments: input });
  });
  const switcher = (
    <Button variant="default" size="xs" onClick={() => setAsJson(!asJson)}>
      {asJson ? 'Use the form' : 'Type JSON'}
    </Button>
  );
  return (
    <>
      <Form onSubmit={(form) => run.isPending || run.mutate(form)}>
        <Section
          title="Try it"
          lead={`This is a real call, under your own name${tool.class === 'read' ? '' : ', and it may change things'}.`}
          aside={switcher}
        >
          <Panel>
            {asJson && (
              <Textarea
                name="argument"
                label="Arguments"
                className={classes.code}
                rows={8}
                resize="vertical"
                spellCheck={false}
                defaultValue="{}"
              />
            )}
            {!asJson && parameters.map((parameter) => <ParameterField key={parameter.name} {...parameter} />)}
            <Group>
              <Button type="submit" loading={run.isPending}>
                Run
              </Button>
              {!asJson && parameters.length === 0 && (
                <Text size="sm" c="dimmed">
                  It names no arguments.
                </Text>
              )}
            </Group>
          </Panel>
        </Section>
      </Form>
      {hasCode(run.error, 'approval_required') ? (
        <Alert color="yellow" icon={<Inbox />} title="This call waits for approval">
          Once it is allowed on the Approvals page, run it again with the same arguments.
        </Alert>
      ) : (
        <Failure error={run.error} />
      )}
      {run.data && <ToolResult result={run.data} />}
    </>
  );
}

function ParameterField({ name, description, isRequired, form, choices }: Parameter): ReactNode {
  const field = {
    name: 'argument',
    label: <Exact>{name}</Exact>,
    description: description && <Exact>{description}</Exact>,
    required: isRequired,
  };
  if (form === 'choice') return <NativeSelect {...field} data={[{ value: '', label: '' }, ...choices]} />;
  if (form === 'number') return <TextInput {...field} placeholder="A number" autoComplete="off" />;
  if (form === 'text') return <Textarea {...field} className={classes.grows} rows={1} resize="vertical" />;
  return (
    <Textarea
      {...field}
      placeholder="JSON"
      className={classes.code}
      rows={2}
      resize="vertical"
      spellCheck={false}
    />
  );
}
