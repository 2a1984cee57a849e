import { expect, test } from '@jest/globals';
import { setSecrets, showSource, updateSource } from '@sluice/contracts';
import { eventually, isRunning } from '@sluice/testing';
import { inBothModes, localSource, remoteSource } from './harness/index.ts';

const TOKEN = 'bound-to-one-address';

inBothModes((sluice) => {
  const inspect = async (slug) => (await sluice.owner.call(`${slug}__inspect`)).structuredContent;

  test('a secret does not follow an edited address, and the source says which one it needs', async () => {
    const [first, second] = [
      await remoteSource({ bearer: TOKEN }),
      await remoteSource({ bearer: 'second-token' }),
    ];
    await sluice.owner.add('moved', first);
    const moved = JSON.parse(await sluice.succeed(`mcp update moved --url ${second.url} --json`));
    expect(moved).toMatchObject({
      connectionStatus: 'needs_auth',
      missingSecrets: ['token'],
      diagnosis: { nextStep: expect.stringContaining('sluice source secrets moved') },
    });
    await expect(sluice.owner.call('moved__echo')).rejects.toMatchObject({ code: 'needs_auth' });
    expect([first.calls(), second.seen()]).toEqual([[], []]);

    await sluice.succeed('source secrets moved --secret-env token=NEXT', { NEXT: 'second-token' });
    await sluice.owner.call('moved__echo');
    expect([first.calls(), second.calls()]).toEqual([[], ['echo']]);
    expect(JSON.stringify(second.seen())).not.toContain(TOKEN);
  });

  test('a mistyped address can be put right without entering the secret again', async () => {
    const remote = await remoteSource({ bearer: TOKEN });
    const { config } = await sluice.owner.add('typo', remote);
    const mistyped = { ...config, mcp: { ...config.mcp, url: `${remote.url}x` } };
    expect((await sluice.owner.run(updateSource, { slug: 'typo', config: mistyped })).missingSecrets).toEqual(
      ['token'],
    );
    expect((await sluice.owner.run(updateSource, { slug: 'typo', config })).connectionStatus).toBe(
      'connected',
    );
  });

  test('a redirect to another origin receives no credential', async () => {
    const target = await remoteSource({ tls: true });
    const redirecting = await remoteSource({ bearer: TOKEN, status: 307, location: target.url });
    expect((await sluice.owner.add('redirected', redirecting)).connectionStatus).toBe('failed');
    expect(redirecting.seen('refused')[0].headers.authorization).toContain(TOKEN);
    expect(target.seen()).toEqual([]);
  });

  test('an edit that would send a secret over plain HTTP changes nothing', async () => {
    const plain = await remoteSource();
    expect((await sluice.cli(`mcp update typo --url ${plain.url}`)).stderr).toContain('HTTPS');
    expect((await sluice.owner.run(showSource, { slug: 'typo' })).connectionStatus).toBe('connected');
    expect(await sluice.succeed(`mcp update typo --url ${plain.url} --unset Authorization`)).toContain(
      'connected',
    );
    expect(JSON.stringify(plain.seen())).not.toContain(TOKEN);
  });

  test('a new secret or setting ends the old process, and the other secrets stay', async () => {
    await sluice.owner.add('local', localSource({ env: { FIRST: 'first-value', SECOND: 'second-value' } }));
    const { pid } = await inspect('local');
    const saved = await sluice.owner.run(setSecrets, { slug: 'local', secrets: { FIRST: 'rotated-value' } });
    expect(JSON.stringify(saved)).not.toContain('rotated-value');
    await eventually(() => expect(isRunning(pid)).toBe(false));

    await sluice.succeed('mcp update local --env THIRD=third-value --unset SECOND --tool-timeout 5000');
    const { env } = await inspect('local');
    expect([env.FIRST, env.SECOND, env.THIRD]).toEqual(['rotated-value', undefined, 'third-value']);
  });

  test('a secret does not follow a variable that names another address', async () => {
    await sluice.owner.add(
      'forge',
      localSource({ env: { FORGE_HOST: 'first.example', FORGE_TOKEN: TOKEN } }),
    );
    for (const edit of [
      '--env FORGE_HOST=second.example',
      '--unset FORGE_HOST',
      '--env TO=https://b.example',
    ]) {
      expect(await sluice.cli(`mcp update forge ${edit}`)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('FORGE_TOKEN'),
      });
    }
    const secrets = { FORGE_HOST: 'second.example' };
    await expect(sluice.owner.run(setSecrets, { slug: 'forge', secrets })).rejects.toThrow('FORGE_TOKEN');
    expect((await inspect('forge')).env).toMatchObject({ FORGE_HOST: 'first.example', FORGE_TOKEN: TOKEN });

    await sluice.succeed('mcp update forge --env FORGE_HOST=second.example --env FORGE_TOKEN=second-token');
    expect((await inspect('forge')).env).toMatchObject({ ...secrets, FORGE_TOKEN: 'second-token' });
  });

  test('a secret does not follow an edited command', async () => {
    const other = localSource();
    const output = await sluice.succeed(['mcp', 'update', 'local', '--', ...other.commandLine]);
    expect(output).toMatch(/Secrets to enter +FIRST, THIRD/);
    expect(other.seen()).toEqual([]);
  });

  test('secrets that are set at the same moment are all kept', async () => {
    await Promise.all(
      ['FIRST', 'THIRD'].map((name) =>
        sluice.owner.run(setSecrets, { slug: 'local', secrets: { [name]: `new-${name}` }, wait: false }),
      ),
    );
    expect((await inspect('local')).env).toMatchObject({ FIRST: 'new-FIRST', THIRD: 'new-THIRD' });
  });
});
