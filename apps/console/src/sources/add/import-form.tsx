import { Button, FileButton, Group, Paper, Stack, Text, Textarea } from '@mantine/core';
import { importClientConfig, LIMITS } from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { useSteps } from '../../api/hooks.ts';
import { Form } from '../../ui/form.tsx';
import { Failure } from '../../ui/states.tsx';
import classes from '../sources.module.css';
import { ImportChoice } from './import-choice.tsx';

const EXAMPLE = `{
  "mcpServers": {
    "tracker": { "url": "https://mcp.example.com/mcp" }
  }
}`;

export function ImportForm(): ReactNode {
  const [text, setText] = useState('');
  const [isOver, setIsOver] = useState(false);
  const read = useSteps(async (client, file: File | undefined) => {
    const request = file ? { file: file.name, text: await textOf(file) } : { text };
    return { request, found: await client.call(importClientConfig, { ...request, dryRun: true }) };
  });
  if (read.data) return <ImportChoice {...read.data} onBack={read.reset} />;
  return (
    <Form onSubmit={() => read.mutate(undefined)}>
      <Stack>
        <Paper
          p="lg"
          className={classes.dropZone}
          mod={{ over: isOver }}
          onDragOver={(event) => {
            if (!event.dataTransfer.types.includes('Files')) return;
            event.preventDefault();
            setIsOver(true);
          }}
          onDragLeave={() => setIsOver(false)}
          onDrop={(event) => {
            const [file] = Array.from(event.dataTransfer.files);
            if (!file) return;
            event.preventDefault();
            setIsOver(false);
            read.mutate(file);
          }}
        >
          <Textarea
            label="Config"
            description="JSON or TOML. Its credentials go to the vault, and nothing in it runs until you have reviewed it."
            placeholder={EXAMPLE}
            className={classes.code}
            rows={12}
            required
            withAsterisk={false}
            autoComplete="off"
            spellCheck={false}
            resize="vertical"
            value={text}
            onChange={({ currentTarget }) => setText(currentTarget.value)}
          />
        </Paper>
        <Failure error={read.error} />
        <Group gap="xs">
          <Button type="submit" loading={read.isPending}>
            Find its servers
          </Button>
          <FileButton
            inputProps={{ 'aria-label': 'Config file', value: '' }}
            onChange={(file) => file && read.mutate(file)}
          >
            {(props) => (
              <Button variant="default" {...props}>
                Choose a file
              </Button>
            )}
          </FileButton>
          <Text size="sm" c="dimmed">
            or drop one on the box
          </Text>
        </Group>
      </Stack>
    </Form>
  );
}

async function textOf(file: File): Promise<string> {
  const { name, size } = file;
  if (size > LIMITS.requestBytes.value)
    throw new Error(`${name} has ${size} bytes, and is too large to be a config.`);
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${name} is not UTF-8. Save it as UTF-8.`);
  }
}
