import { expect, test } from '@jest/globals';
import { inBothModes } from '../harness/index.ts';

inBothModes((sluice) => {
  const assetPaths = async () => (await sluice.http('/')).text.match(/\/assets\/[^"]+/g);
  const get = (path, coding) => fetch(sluice.url + path, { headers: { 'accept-encoding': coding } });

  test('a page may load only its own files, cannot be framed and is never cached', async () => {
    const { status, headers } = await sluice.http('/w/default/approvals/any');
    expect(status).toBe(200);
    expect(headers).toMatchObject({
      'content-type': 'text/html; charset=utf-8',
      'cache-control': 'no-store',
      'referrer-policy': 'no-referrer',
      'x-content-type-options': 'nosniff',
    });
    const policy = headers['content-security-policy'].split('; ');
    expect(policy).toEqual(expect.arrayContaining(["default-src 'none'", "frame-ancestors 'none'"]));
    expect(policy.filter((directive) => !/^[a-z-]+ '(self|none|script)'$/.test(directive))).toEqual([
      "img-src 'self' data:",
    ]);
  });

  test('each asset is cached for good, and is the same in every coding', async () => {
    const paths = await assetPaths();
    expect(paths.length).toBeGreaterThan(1);
    for (const path of paths) {
      const plain = await (await get(path, 'identity')).text();
      for (const [accepted, coding] of [
        ['br', 'br'],
        ['gzip, br;q=0', 'gzip'],
        ['identity', null],
      ]) {
        const reply = await get(path, accepted);
        expect(reply.headers.get('content-encoding')).toBe(coding);
        expect(reply.headers.get('cache-control')).toContain('immutable');
        expect((await reply.text()) === plain).toBe(true);
      }
    }
  });

  test.each(['/api/v1/nothing', '/.well-known/nothing', '/assets/nothing.js', '/assets/..%2F..%2Fsluice.js'])(
    '%s is a problem document, not the console',
    async (path) => {
      const { status, json } = await sluice.http(path);
      expect([status, json.code]).toEqual([404, 'route_not_found']);
    },
  );
});
