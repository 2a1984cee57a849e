import { addSource, listSources } from '@sluice/contracts';
import type { Actor } from './actor.ts';
import { SignInProvider } from './sign-in-provider.ts';
import { signInAt } from './sign-ins.ts';
import type { Sluice } from './sluice.ts';
import { readStored } from './storage.ts';

interface SignInSources {
  addServer: (slug: string) => Promise<SignInProvider>;
  /** The owner is signed in to it as `mine`. */
  addSignedIn: (slug: string, lifeSeconds?: number) => Promise<SignInProvider>;
  /** Those of `more`, and of all that the providers have issued, that Sluice has printed or stored as they are. */
  secretsInTheClear: (...more: string[]) => Promise<string[]>;
}

/** Adds MCP servers that want a sign-in, each with a provider of its own. */
export function signInSources(sluice: Sluice): SignInSources {
  const providers: SignInProvider[] = [];

  async function addServer(slug: string): Promise<SignInProvider> {
    const provider = await SignInProvider.start();
    providers.push(provider);
    await sluice.owner.run(addSource, { slug, url: provider.url });
    return provider;
  }

  return {
    addServer,
    async addSignedIn(slug, lifeSeconds = 3600) {
      const provider = Object.assign(await addServer(slug), { lifeSeconds });
      await signInAt(sluice.owner, provider, 'mine', { slug });
      return provider;
    },
    async secretsInTheClear(...more) {
      const all = sluice.printed + Object.values(await readStored(sluice)).join();
      return [...more, ...providers.flatMap(({ issued }) => issued)].filter((secret) => all.includes(secret));
    },
  };
}

/** The account under which the agent's calls reach a provider's server. */
export async function accountOf(agent: Actor, slug: string): Promise<string> {
  const { content } = (await agent.call(`${slug}__whoami`)) as { content: [{ text: string }] };
  return content[0].text;
}

export async function statusOf(actor: Actor, slug: string): Promise<string> {
  return (await actor.all(listSources)).find((source) => source.slug === slug)!.connectionStatus;
}
