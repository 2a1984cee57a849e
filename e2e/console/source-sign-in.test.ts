import { expect, test } from '@jest/globals';
import { addSource, signInToSource } from '@sluice/contracts';
import { expectAccessible } from '../harness/accessibility.ts';
import { button, heading, inChromium, letBrowserVisit } from '../harness/browser.ts';
import { invite, linkOf, PASSWORD, setUpAs, SignInProvider } from '../harness/index.ts';
import { OWNER, signIn } from './sign-in.ts';

const TRUSTING = { ignoreHTTPSErrors: true };

inChromium((sluice, open) => {
  test("an owner with no password follows the command's link, and an agent's link works only for its owner", async () => {
    const provider = await SignInProvider.start();
    letBrowserVisit(provider.origin);
    await sluice.owner.run(addSource, { slug: 'tracker', url: provider.url });
    const login = sluice.spawn(['mcp', 'login', 'tracker']);
    await heading(await open(await linkOf(login), TRUSTING), 'Signed in to tracker').waitFor();
    expect((await login.ended()).code).toBe(0);

    const member = await invite(await setUpAs(sluice, OWNER.name), 'member', {
      grants: [{ source: null, role: 'operator' }],
    });
    const agent = await member.agent('theirs', { role: 'operator', profile: 'Büro 2' });
    const { link } = await agent.run(signInToSource, { slug: 'tracker' });
    provider.account = 'office';

    const others = await signIn(await open(link, TRUSTING));
    await button(others, 'Continue to tracker').click();
    await others.getByText('This link is for someone else').waitFor();
    await expectAccessible(others, 'source-sign-in');

    const theirs = await signIn(await open(link, TRUSTING), { name: 'member', password: PASSWORD });
    await button(theirs, 'Continue to tracker').click();
    await heading(theirs, 'Signed in to tracker').waitFor();
    expect((await agent.call('tracker__whoami')).content[0].text).toBe('office');
  });
});
