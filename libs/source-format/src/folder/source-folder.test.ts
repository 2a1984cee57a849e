import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { cleanUp, folderWith } from '@sluice/testing';
import { readSourceFolder } from './source-folder.ts';

afterAll(cleanUp);

const sourceWith = (files, icon?) =>
  folderWith({ 'config.json': { type: 'local', icon, local: { path: '~' } }, ...files });

test('the icon is the named file, else the first of the usual ones', async () => {
  const files = { 'icon.gif': 'gif', 'icon.png': 'png', 'logo.webp': 'webp' };
  expect((await readSourceFolder(sourceWith(files, './logo.webp'))).icon.extension).toBe('webp');
  expect((await readSourceFolder(sourceWith(files))).icon.extension).toBe('png');
});

test('no name or link leads outside the folder, or to a dot file', async () => {
  const outside = join(sourceWith({ 'other.png': 'planted' }), 'other.png');
  for (const icon of [outside, '.hidden.png']) {
    const reading = await readSourceFolder(sourceWith({ '.hidden.png': 'planted' }, icon));
    expect(reading).toMatchObject({
      icon: undefined,
      warnings: [{ cause: expect.stringContaining('leads outside') }],
    });
  }
  for (const target of [outside, '.env']) {
    const folder = sourceWith({ '.env': 'planted' });
    symlinkSync(target, join(folder, 'guide.md'));
    await expect(readSourceFolder(folder)).rejects.toThrow('guide.md: It leads outside');
  }
});
