import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  deleteNamedSecrets,
  deleteSecrets,
  destinationOf,
  getSecretNames,
  type SecretBinding,
  secretNamesOf,
  type Secrets,
  SluiceError,
  storeSecrets,
} from '@sluice/contracts';
import { log } from '@sluice/runtime';
import type { SourceRow } from '../source.row.ts';
import { steeringEdits } from './steering.ts';

type Holder = Pick<SourceRow, 'workspace' | 'id' | 'config'>;

/** A source's secrets in the vault, each bound to the address or command that the source had when it was stored. */
@Injectable()
export class SourceSecrets {
  constructor(private readonly bus: Bus) {}

  async store(source: Holder, secrets: Secrets): Promise<void> {
    if (Object.keys(secrets).length === 0) return;
    await this.bus.request(storeSecrets, { ...bindingOf(source), secrets });
  }

  async missing(source: Holder): Promise<string[]> {
    const needed = secretNamesOf(source.config);
    if (needed.length === 0) return [];
    const stored = new Set(await this.bus.request(getSecretNames, bindingOf(source)));
    return needed.filter((name) => !stored.has(name));
  }

  /** Refuses an edit of variables that would take stored secrets to another place, unless it gives them again. */
  async assertNoneFollows(before: Holder, after: Holder, given: Secrets): Promise<void> {
    const variables = steeringEdits(before.config, after.config, given);
    if (variables.length === 0) return;
    const missing = await this.missing(after);
    const stored = secretNamesOf(after.config).filter(
      (name) => !Object.hasOwn(given, name) && !missing.includes(name),
    );
    if (stored.length === 0) return;
    throw new SluiceError(
      'secret_missing',
      `A change of ${variables.join(', ')} can send the stored secrets to another place, so nothing was saved. ` +
        `Give ${stored.join(', ')} again in the same change, as with: sluice mcp update NAME --env KEY --env KEY`,
    );
  }

  /** Once a move is committed, the secrets that were given again are of no use at the old destination. */
  async forgetReplaced(before: Holder, after: Holder, given: Secrets): Promise<void> {
    const names = Object.keys(given);
    if (names.length === 0 || destinationOf(before.config) === destinationOf(after.config)) return;
    await this.bus
      .request(deleteNamedSecrets, { ...bindingOf(before), names })
      .catch((error: unknown) =>
        log.warn({ err: error, sourceId: before.id }, 'replaced secrets were not deleted'),
      );
  }

  /** If the vault is away they stay sealed to an id that no source will have again. */
  async forget({ workspace, id }: Holder): Promise<void> {
    await this.bus
      .request(deleteSecrets, { workspace, sourceId: id })
      .catch((error: unknown) => log.warn({ err: error, sourceId: id }, 'secrets were not deleted'));
  }
}

function bindingOf({ workspace, id, config }: Holder): SecretBinding {
  return { workspace, sourceId: id, ownerId: null, destination: destinationOf(config) };
}
