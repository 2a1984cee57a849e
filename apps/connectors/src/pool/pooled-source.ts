import type { Bus } from '@sluice/bus';
import {
  acceptsSignIn,
  BEARER_SECRET,
  type ConnectionRef,
  destinationOf,
  resourcesChanged,
  type Secrets,
  secretNamesOf,
  type SourceConfig,
  type SourceHandle,
  traitsOf,
} from '@sluice/contracts';
import type { Connector } from '../connector.ts';
import { lacksSecret, lacksSignIn } from '../failures/common-failures.ts';
import { SignInToken } from '../sign-ins/sign-in-token.ts';
import { SignedInSlot } from '../sign-ins/signed-in-slot.ts';
import type { ProcessBudget } from './process-budget.ts';
import { SecretKeeper } from './secret-keeper.ts';
import { Slot } from './slot.ts';
import { StatusReporter } from './status-reporter.ts';

const EVERYONE = '';
const ANNOUNCE_AFTER_MS = 200;

/** One version of a source, with a slot for each person who uses it. Each sign-in has another such set. */
export class PooledSource {
  readonly status: StatusReporter;
  private readonly slots = new Map<string, Slot>();
  /** By sign-in. Unset for a sign-in's own set, and for a source that takes none. */
  private readonly signedIn?: Map<string, PooledSource>;
  private readonly token?: SignInToken;
  private announcing?: NodeJS.Timeout;

  constructor(
    private readonly handle: SourceHandle,
    readonly slug: string,
    readonly config: SourceConfig,
    readonly connector: Connector,
    private readonly bus: Bus,
    private readonly budget: ProcessBudget,
    signInId?: string,
  ) {
    this.status = new StatusReporter(bus, handle, signInId);
    const signIn = { workspace: handle.workspace, sourceId: handle.id, destination: destinationOf(config) };
    if (signInId) this.token = new SignInToken(bus, { ...signIn, signInId });
    else if (acceptsSignIn(config)) this.signedIn = new Map();
  }

  slotFor(ref: ConnectionRef): Slot {
    const { personId, signInId } = ref;
    if (signInId && this.signedIn) return this.through(signInId, this.signedIn).slotFor(ref);
    const key = this.config.shared ? EVERYONE : personId;
    let slot = this.slots.get(key);
    if (!slot) this.slots.set(key, (slot = this.newSlot()));
    return slot;
  }

  announceResourcesSoon(): void {
    if (this.announcing) return;
    this.announcing = setTimeout(() => {
      this.announcing = undefined;
      this.bus.announce(resourcesChanged, this.handle);
    }, ANNOUNCE_AFTER_MS).unref();
  }

  /** Asked for each connection, so that no secret stays in memory once the source is idle. */
  async secrets(): Promise<Secrets> {
    const typed = await this.typedSecrets();
    if (this.token) return { ...typed, [BEARER_SECRET]: await this.token.get() };
    // An MCP server is asked all the same, since its refusal says where to sign in.
    if (this.config.type === 'mcp' || !traitsOf(this.config).usesOAuth) return typed;
    throw lacksSignIn('The source wants you to sign in.');
  }

  async endSignIn(signInId: string): Promise<void> {
    const ended = this.signedIn?.get(signInId);
    this.signedIn?.delete(signInId);
    await ended?.stop();
  }

  private async typedSecrets(): Promise<Secrets> {
    const names = secretNamesOf(this.config);
    if (names.length === 0) return {};
    const secrets = await new SecretKeeper(this.bus, this.handle, this.config).open();
    const missing = names.find((name) => !Object.hasOwn(secrets, name));
    if (missing) throw lacksSecret(this.slug, missing);
    return secrets;
  }

  stopIdle(since: number): void {
    for (const slot of this.slots.values()) {
      if ((slot.idleSince ?? Infinity) <= since) void slot.disconnect();
    }
    if (this.token && [...this.slots.values()].every((slot) => (slot.idleSince ?? Infinity) <= since))
      this.token.forget();
    this.signedIn?.forEach((source) => source.stopIdle(since));
  }

  async stop(): Promise<void> {
    await Promise.all(
      [...this.slots.values(), ...(this.signedIn?.values() ?? [])].map((part) => part.stop()),
    );
  }

  private newSlot(): Slot {
    if (this.token) return new SignedInSlot(this, this.token);
    return new Slot(this, this.connector.isLocal ? this.budget : undefined);
  }

  private through(signInId: string, known: Map<string, PooledSource>): PooledSource {
    let source = known.get(signInId);
    if (!source) {
      source = new PooledSource(
        this.handle,
        this.slug,
        this.config,
        this.connector,
        this.bus,
        this.budget,
        signInId,
      );
      known.set(signInId, source);
    }
    return source;
  }
}
