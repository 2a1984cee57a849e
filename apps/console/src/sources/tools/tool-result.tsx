import { Badge, Paper, Stack, Text } from '@mantine/core';
import { isJsonObject, type JsonObject, stringifyJson } from '@sluice/contracts';
import { type ReactNode, useEffect, useRef } from 'react';
import { ExactBlock } from '../../text/exact.tsx';
import { counted } from '../../text/wording.ts';
import { Section } from '../../ui/page.tsx';

const MOST_CHARACTERS = 100_000;
const MOST_PARTS = 100;
const PICTURE = /^image\/(png|jpeg|gif|webp)$/;

export function ToolResult({
  result: { content, structuredContent, isError },
}: {
  result: JsonObject;
}): ReactNode {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.focus(), []);
  const given: unknown[] = Array.isArray(content) ? content : [];
  const parts = structuredContent === undefined ? given : [...given, structuredContent];
  return (
    <Section title="Result" aside={isError === true && <Badge color="red">The tool reports an error</Badge>}>
      <Paper ref={box} tabIndex={-1} p="xs" style={{ outline: 'none' }}>
        <Stack gap="xs" align="stretch">
          {parts.slice(0, MOST_PARTS).map((part, at) => (
            <Part key={at} part={part} isContent={at < given.length} />
          ))}
          {parts.length === 0 && <Note>It is empty.</Note>}
          {parts.length > MOST_PARTS && (
            <Note>Not shown: {counted(parts.length - MOST_PARTS, 'more part')}.</Note>
          )}
        </Stack>
      </Paper>
    </Section>
  );
}

function Part({ part, isContent }: { part: unknown; isContent: boolean }): ReactNode {
  const { type, text, mimeType, data } = isContent && isJsonObject(part) ? part : {};
  if (type === 'image' && typeof data === 'string' && typeof mimeType === 'string' && PICTURE.test(mimeType))
    return (
      <img
        alt="The image in the result"
        src={`data:${mimeType};base64,${data}`}
        style={{ alignSelf: 'start', maxWidth: '100%' }}
      />
    );
  const whole = type === 'text' && typeof text === 'string' ? text : stringifyJson(part, 2);
  return (
    <>
      <ExactBlock>{whole.slice(0, MOST_CHARACTERS)}</ExactBlock>
      {whole.length > MOST_CHARACTERS && (
        <Note>Not shown: {counted(whole.length - MOST_CHARACTERS, 'more character')}.</Note>
      )}
    </>
  );
}

function Note({ children }: { children: ReactNode }): ReactNode {
  return (
    <Text size="sm" c="dimmed" px={4}>
      {children}
    </Text>
  );
}
