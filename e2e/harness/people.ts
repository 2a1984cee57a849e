import {
  acceptInvitation,
  createInvitation,
  createSession,
  type SessionKind,
  setUpOwner,
} from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import type { z } from 'zod';
import { Actor } from './actor.ts';
import type { Sluice } from './sluice.ts';
import { runSql } from './storage.ts';

export const PASSWORD = 'correct horse battery staple';

/** Someone with no credential. */
export function visitor(server: { url: string }): Actor {
  return new Actor(server, '');
}

export function tokenOf(link: string): string {
  return new URL(link).hash.slice(1);
}

/** The link that the running server printed. */
export function printedSetupLink(sluice: Sluice): Promise<string> {
  return eventually(() => {
    const link = /\S+\/setup#\w+/.exec(sluice.server!.stdout)?.[0];
    if (!link) throw new Error('No set-up link was printed');
    return link;
  });
}

/** Gives the owner a password, and acts as them, signed in for as long as any suite takes. */
export async function setUpAs(sluice: Sluice, name: string): Promise<Actor> {
  const token = tokenOf(await printedSetupLink(sluice));
  const session = await visitor(sluice).run(setUpOwner, {
    token,
    name,
    password: PASSWORD,
    session: 'command',
  });
  const tomorrow = new Date(Date.now() + 86_400_000).toISOString();
  await runSql(
    sluice,
    'auth',
    `UPDATE auth_credentials SET "expiresAt" = '${tomorrow}' WHERE kind = 'command'`,
  );
  return new Actor(sluice, session.token!);
}

/** Invites a person to the admin's workspace, and acts as them, signed in. */
export async function invite(
  admin: Actor,
  name: string,
  terms: z.input<typeof createInvitation.input> = {},
): Promise<Actor> {
  const token = tokenOf((await admin.run(createInvitation, terms)).link);
  const input = { token, name, password: PASSWORD, session: 'command' } as const;
  const session = await visitor(admin.server).run(acceptInvitation, input);
  return new Actor(admin.server, session.token!, admin.workspace);
}

export async function signInAs(
  server: { url: string },
  name: string,
  session: SessionKind = 'command',
  password: string = PASSWORD,
): Promise<Actor> {
  return new Actor(server, (await visitor(server).run(createSession, { name, password, session })).token!);
}

/** Lets time pass for auth, by moving the times in a column to a moment ago. */
export async function backdate(
  sluice: Sluice,
  table: string,
  column: string,
  where: string = 'true',
): Promise<void> {
  const past = new Date(Date.now() - 1).toISOString();
  await runSql(sluice, 'auth', `UPDATE ${table} SET "${column}" = '${past}' WHERE ${where}`);
}
