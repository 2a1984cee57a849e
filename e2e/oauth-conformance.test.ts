import { afterAll, expect, test } from '@jest/globals';
import {
  cleanUp,
  describeWithConformance,
  eventually,
  freePort,
  runConformance,
  temporaryFolder,
} from '@sluice/testing';
import { http, Sluice } from './harness/index.ts';
import { allow, OAuthClient } from './harness/oauth-client.ts';

afterAll(cleanUp);

describeWithConformance("the conformance suite's authorization-server scenarios", () => {
  test('pass', async () => {
    const sluice = new Sluice('embedded');
    await sluice.start();
    const { id } = await OAuthClient.register(sluice);
    const flags = [
      `--url=${sluice.url}`,
      `--client-id=${id}`,
      `--resource=${sluice.url}/mcp`,
      `--port=${await freePort()}`,
    ];
    const suite = runConformance(['authorization', ...flags], temporaryFolder());
    const request = /^http\S+\/authorize\?\S+\n/m;
    await eventually(() => expect(suite.output()).toMatch(request), 90_000);
    const callback = await allow(sluice.owner, request.exec(suite.output())[0].trim());
    await http(callback);
    expect({ code: await suite.ended, output: suite.output() }).toEqual({
      code: 0,
      output: expect.stringMatching(
        /✓ authorization-server-metadata-endpoint: [1-9][^]*✓ authorization-code-grant: [1-9]/,
      ),
    });
  }, 180_000);
});
