import { Button, FileButton, Group, Paper, TextInput } from '@mantine/core';
import { type Icon, ICON_TYPES, iconFormOf, type ListedSource, setIcon } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { useSteps } from '../../api/hooks.ts';
import { Form } from '../../ui/form.tsx';
import { Section } from '../../ui/page.tsx';
import { Failure } from '../../ui/states.tsx';
import { SourceIcon } from '../source-icon.tsx';

const EXTENSIONS = Object.keys(ICON_TYPES).map((extension) => `.${extension}`);

export function IconForm({ source, text }: { source: ListedSource; text: string | undefined }): ReactNode {
  const { slug, look } = source;
  const save = useSteps(async (client, icon: File | string | undefined) =>
    client.call(setIcon, icon instanceof File ? { slug, image: await imageOf(icon) } : { slug, text: icon }),
  );
  return (
    <Section title="Icon" lead="An emoji, the URL of an image, or an image of your own.">
      <Paper p="md">
        <Form onSubmit={(form) => save.mutate((new FormData(form).get('icon') as string).trim())}>
          <Group gap="xs">
            <SourceIcon source={source} />
            <TextInput
              key={text}
              name="icon"
              aria-label="Emoji or URL"
              placeholder="Emoji or URL"
              flex="1 1 9rem"
              required
              defaultValue={iconFormOf(text) === 'file' ? '' : text}
            />
            <Button type="submit" variant="default" loading={save.isPending}>
              Use it
            </Button>
            <FileButton
              accept={EXTENSIONS.join()}
              inputProps={{ 'aria-label': 'Image file', value: '' }}
              onChange={(file) => file && save.mutate(file)}
            >
              {(props) => (
                <Button variant="default" {...props}>
                  Upload an image
                </Button>
              )}
            </FileButton>
            {(text ?? look?.iconDigest) && (
              <Button variant="default" onClick={() => save.mutate(undefined)}>
                Remove the icon
              </Button>
            )}
          </Group>
        </Form>
      </Paper>
      <Failure error={save.error} />
    </Section>
  );
}

async function imageOf(file: File): Promise<Icon> {
  if (iconFormOf(file.name) !== 'file')
    throw new Error(`${file.name} is not one of ${EXTENSIONS.join(', ')}.`);
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener('load', () => resolve(reader.result as string));
    reader.addEventListener('error', () => reject(reader.error!));
    reader.readAsDataURL(file);
  });
  return {
    extension: file.name.split('.').at(-1)!.toLowerCase() as Icon['extension'],
    data: url.split(',')[1] ?? '',
  };
}
