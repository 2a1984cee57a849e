import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { showPermissions, showReview, showSource } from '@sluice/contracts';
import { temporaryFolder } from '@sluice/testing';
import { join as commandLineOf } from 'shlex';
import { expectAccessible } from '../harness/accessibility.ts';
import { button, heading, inChromium, letBrowserVisit } from '../harness/browser.ts';
import {
  apiSource,
  askingTools,
  localSource,
  projectFile,
  remoteSource,
  setUpAs,
  SignInProvider,
} from '../harness/index.ts';
import { OWNER, signIn } from './sign-in.ts';

const SECRET = 'typed-only-in-the-console';

inChromium((sluice, open) => {
  let admin;
  beforeAll(async () => {
    admin = await setUpAs(sluice, OWNER.name);
  });

  async function openForm(kind, name, options) {
    const page = await signIn(await open(`/w/default/sources/_add/${kind}`, options));
    if (name) await page.getByLabel('Name', { exact: true }).fill(name);
    return page;
  }
  const configOf = async (slug) => (await admin.run(showSource, { slug })).config;

  test('a remote server: a wrong token fails in the form, the right one connects, and its reads are offered', async () => {
    const source = await remoteSource({
      bearer: SECRET,
      tools: askingTools('get_issue', 'list_issues', 'delete_issue'),
    });
    const page = await openForm('');
    await heading(page, 'Add a source').waitFor();
    await expectAccessible(page, 'add');
    await page.getByRole('link', { name: 'Remote Server' }).click();
    await page.getByLabel('Name', { exact: true }).fill('Issue Träcker');
    await page.getByLabel('Address').fill(source.url);
    await page.getByLabel('Authentication').selectOption('Bearer token');
    await page.getByLabel('Token').fill('mistyped');
    await page.keyboard.press('Enter');
    await page.getByRole('alert').getByText('answered HTTP 401').waitFor();
    await expectAccessible(page, 'add-failed');

    await page.getByLabel('Token').fill(SECRET);
    await button(page, 'Test again').click();
    await page.getByText('issue-tracker offers 3 tools').waitFor();
    await button(page, 'Allow 2 reads').waitFor();
    await expectAccessible(page, 'add-connected');
    await button(page, 'Allow 2 reads').click();
    await page.getByText('2 reads allowed').waitFor();
    expect((await admin.run(showPermissions, { slug: 'issue-tracker' })).rules.allowedMcpPatterns).toEqual([
      '^get_issue$',
      '^list_issues$',
    ]);
    expect(await page.content()).not.toContain(SECRET);
  });

  test('a secret header goes to the vault and a plain one stays, and a taken slug or plain HTTP is refused', async () => {
    const source = await remoteSource({ tls: true });
    const page = await openForm('remote', 'Issue Tracker');
    await page.getByLabel('Address').fill(source.url);
    for (const [at, name, value] of [
      [1, 'X-Api-Key', SECRET],
      [2, 'X-Region', 'eu'],
    ]) {
      await button(page, 'Add a header').click();
      await page.getByLabel(`Name of header ${at}`).fill(name);
      await page.getByLabel(`Value of header ${at}`).fill(value);
    }
    await page.getByRole('checkbox', { name: 'Secret' }).last().uncheck();
    await button(page, 'Add and test').click();
    await page.getByText('Another source has this slug').waitFor();
    await page.getByLabel('Slug').fill('headed');
    await page.getByLabel('Address').fill(source.url.replace('https', 'http'));
    await button(page, 'Add and test').click();
    await page.getByText('only over HTTPS').waitFor();
    await expectAccessible(page, 'add-headers');
    await page.getByLabel('Address').fill(source.url);
    await button(page, 'Add and test').click();
    await page.getByText('headed offers').waitFor();
    expect(source.seen('tools/list')[0].headers).toMatchObject({ 'x-api-key': SECRET, 'x-region': 'eu' });
    expect((await configOf('headed')).mcp.headers).toEqual({
      'X-Api-Key': '${secret:X-Api-Key}',
      'X-Region': { plain: 'eu' },
    });
  });

  test('a server with accounts is signed in to from the form, and out of on its page', async () => {
    const provider = await SignInProvider.start();
    letBrowserVisit(provider.origin);
    const page = await openForm('remote', 'accounts', { ignoreHTTPSErrors: true });
    await page.getByLabel('Address').fill(provider.url);
    await page.getByLabel('Authentication').selectOption('OAuth sign-in');
    await button(page, 'Add and test').click();
    await button(page, 'Sign in').click();
    await page.getByRole('link', { name: 'Open it in the console' }).click();
    await page.getByRole('link', { name: 'whoami' }).waitFor();

    await page.getByRole('link', { name: 'Credentials' }).click();
    await page.getByLabel('Profile').fill('Work');
    await button(page, 'Sign in').click();
    await heading(page, 'Signed in to accounts').waitFor();
    await page.goto('/w/default/sources/accounts/credentials');
    const work = page.getByRole('listitem').filter({ hasText: 'Work' });
    await work.waitFor();
    await expectAccessible(page, 'source-sign-ins');
    await work.getByRole('button', { name: 'Sign out' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Sign out' }).click();
    await work.waitFor({ state: 'detached' });
    expect(await page.getByRole('main').getByRole('listitem').allInnerTexts()).toEqual([
      expect.stringMatching(/^default/),
    ]);
  });

  test('a local process: a crash shows its error output and can be discarded, and quotes keep an argument whole', async () => {
    const page = await openForm('process', 'worker');
    await page
      .getByLabel('Command')
      .fill(commandLineOf(localSource({ crashesWith: 'no licence found' }).commandLine));
    await button(page, 'Add and test').click();
    await page.getByRole('alert').getByText('no licence found').last().waitFor();
    await expectAccessible(page, 'add-process');
    await button(page, 'Discard it').click();
    await heading(page, 'Connected Tools').waitFor();
    expect(await admin.slugs()).not.toContain('worker');

    await page.goBack();
    await page.getByLabel('Name', { exact: true }).fill('worker');
    await page.getByLabel('Command').fill(`${commandLineOf(localSource().commandLine)} "two words"`);
    await button(page, 'Add a variable').click();
    await page.keyboard.insertText('API_KEY');
    await page.getByLabel('Value of variable 1').fill(SECRET);
    await button(page, 'Add and test').click();
    await page.getByText('worker offers').waitFor();
    const { args, env } = (await configOf('worker')).mcp;
    expect([args.at(-1), env]).toEqual(['two words', { API_KEY: '${secret:API_KEY}' }]);
  });

  test('a REST API is tested at the given path, with its token in the given header', async () => {
    const api = await apiSource(() => ({}));
    const page = await openForm('api', 'shop');
    await page.getByLabel('Base URL').fill(`${api.origin}/v1`);
    await page.getByLabel('Path to test').fill('/me');
    await page.getByLabel('Authentication').selectOption('Token in a header');
    await page.getByLabel('Header', { exact: true }).fill('X-Shop-Key');
    await page.getByLabel('Token', { exact: true }).fill(SECRET);
    await page.getByText('More settings').click();
    await page.getByLabel('Tool timeout').fill('2.5');
    await expectAccessible(page, 'add-api');
    await button(page, 'Add and test').click();
    await page.getByText('shop offers 1 tool').waitFor();
    expect(api.seen).toContainEqual(
      expect.objectContaining({ url: '/v1/me', headers: expect.objectContaining({ 'x-shop-key': SECRET }) }),
    );
    expect((await configOf('shop')).toolTimeoutMs).toBe(2500);
    api.close();
  });

  test('a folder and a library', async () => {
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'leave.md'), 'Thirty days a year');
    const page = await openForm('local', 'handbook');
    await page.getByLabel('Path').fill(folder);
    await button(page, 'Add and test').click();
    await page.getByText('handbook offers 3 tools').waitFor();
    expect(JSON.stringify(await admin.call('handbook__read', { path: 'leave.md' }))).toContain('Thirty days');

    await page.goto('/w/default/sources/_add/library');
    await page.getByLabel('Name', { exact: true }).fill('Decisions');
    await button(page, 'Add and test').click();
    await page.getByRole('link', { name: 'Open decisions' }).waitFor();
    expect(await configOf('decisions')).toMatchObject({ type: 'library', name: 'Decisions' });
  });

  test('a pasted config is previewed without its secrets, and the chosen servers wait for review', async () => {
    const source = await remoteSource({ bearer: SECRET });
    const mcpServers = {
      pasted: { url: source.url, headers: { Authorization: `Bearer ${SECRET}` } },
      files: { command: 'npx', args: ['file-server', '${workspaceFolder}'] },
      unwanted: { command: 'npx' },
      socket: { type: 'websocket', url: 'wss://example.com' },
    };
    const page = await openForm('import');
    await page.getByLabel('Config', { exact: true }).fill('{\n"mcpServers": {');
    await button(page, 'Find its servers').click();
    await page.getByRole('alert').getByText('line 2').waitFor();
    await expectAccessible(page, 'import');
    await page.getByLabel('Config', { exact: true }).fill(`// mine\n${JSON.stringify({ mcpServers })}`);
    await button(page, 'Find its servers').click();
    await page.getByText('Skipped "socket"').waitFor();
    await page.getByText('You will be asked for workspaceFolder').waitFor();
    expect(await page.content()).not.toContain(SECRET);
    expect(await admin.slugs()).not.toContain('pasted');
    await expectAccessible(page, 'import-choice');

    await page.getByLabel('Import unwanted').uncheck();
    await button(page, 'Import 2 sources').click();
    await page.getByText('2 sources imported').waitFor();
    expect(await admin.slugs()).not.toContain('unwanted');
    expect((await admin.run(showReview, { slug: 'files' })).trust.secrets).toMatchObject([
      { name: 'workspaceFolder', isSet: false },
    ]);
    expect(source.seen()).toEqual([]);
    await page.getByRole('link', { name: 'pasted' }).click();
    await button(page, 'Trust and test').click();
    await page.getByText('pasted offers').waitFor();
  });

  test('a dropped file is read with its BOM and CRLF, and one in UTF-16 is refused with the cause', async () => {
    const text = `\uFEFF${readFileSync(projectFile('e2e/fixtures/clients/codex.toml'), 'utf8').replaceAll('\n', '\r\n')}`;
    const page = await openForm('import');
    await page
      .getByLabel('Config file')
      .setInputFiles({ name: 'wide.toml', mimeType: 'text/plain', buffer: Buffer.from(text, 'utf16le') });
    await page.getByText('wide.toml is not UTF-8').waitFor();

    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], 'config.toml'));
      return transfer;
    }, text);
    await page.getByLabel('Config', { exact: true }).dispatchEvent('drop', { dataTransfer });
    const onDisk = JSON.parse(
      await sluice.succeed(['import', projectFile('e2e/fixtures/clients/codex.toml'), '--dry-run', '--json']),
    );
    expect(onDisk.length).toBeGreaterThan(1);
    for (const { slug } of onDisk) await page.getByLabel(`Import ${slug}`, { exact: true }).waitFor();
  });
});
