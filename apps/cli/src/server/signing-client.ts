import {
  type ClientOptions,
  createSession,
  type Operation,
  safeLine,
  SluiceClient,
  SluiceError,
} from '@sluice/contracts';
import type { Command } from 'commander';
import type { z } from 'zod';
import { readPasswords } from '../input/passwords.ts';

/** Asks for the password, once, when a stored token is not enough. The session that it gets stays in memory. */
export class SigningClient extends SluiceClient {
  private signedIn: Promise<SluiceClient> | undefined;

  constructor(
    private readonly settings: ClientOptions,
    private readonly command: Command,
  ) {
    super(settings);
  }

  override async call<Input extends z.ZodObject, Output extends z.ZodType>(
    operation: Operation<Input, Output, unknown>,
    input: z.input<Input>,
  ): Promise<z.output<Output>> {
    if (this.signedIn && operation.needsSignIn) return (await this.signedIn).call(operation, input);
    try {
      return await super.call(operation, input);
    } catch (error) {
      if (!(error instanceof SluiceError) || error.code !== 'sign_in_required') throw error;
      this.signedIn ??= this.signIn(String(error.extra?.person));
      return (await this.signedIn).call(operation, input);
    }
  }

  private async signIn(name: string): Promise<SluiceClient> {
    const [password] = await readPasswords(this.command, [{ label: `the password of ${safeLine(name)}` }]);
    const { token } = await super.call(createSession, { name, password: password!, session: 'command' });
    return new SluiceClient({ ...this.settings, token });
  }
}
