import { Injectable } from '@nestjs/common';
import { Bus, NoResponders, type RequestOptions } from '@sluice/bus';
import {
  type CatalogEntry,
  holderOf,
  type Notice,
  placeConnection,
  relay,
  type RelayReply,
  type RelayRequest,
  SluiceError,
} from '@sluice/contracts';
import type { Source } from '../catalog/catalog.ts';

type Options = RequestOptions<Notice>;

/** Takes a request to the connectors replica that holds its state or, if it has none, to any. */
@Injectable()
export class Relays {
  /** By person. An entry is one sign-in's view of a source, and is dropped with its catalog when a placement ends. */
  private readonly hosts = new WeakMap<CatalogEntry, Map<string, string>>();

  constructor(private readonly bus: Bus) {}

  /** `token` is what an earlier reply gave the caller to go on with. */
  send(
    source: Source,
    request: RelayRequest,
    token: string | undefined,
    options: Options,
  ): Promise<RelayReply> {
    if (!this.bus.hasReplicas) return this.bus.request(relay, request, options);
    const holder = holderOf(token);
    if (!holder) return this.sendAfresh(source, request, options);
    // Any other replica can tell the caller that the token is of no more use.
    return this.tryAt(holder, request, options, () => this.sendAfresh(source, request, options));
  }

  private sendAfresh({ entry, offer }: Source, request: RelayRequest, options: Options): Promise<RelayReply> {
    if (entry.runner === undefined && !offer.hasSessions) return this.bus.request(relay, request, options);
    const host = this.hosts.get(entry)?.get(request.personId);
    const placeAndSend = async (): Promise<RelayReply> =>
      this.bus.request(relay, request, { ...options, to: await this.place(entry, request) });
    return host ? this.tryAt(host, request, options, placeAndSend) : placeAndSend();
  }

  private tryAt(
    to: string,
    request: RelayRequest,
    options: Options,
    otherwise: () => Promise<RelayReply>,
  ): Promise<RelayReply> {
    return this.bus.request(relay, request, { to, once: true, ...options }).catch((error: unknown) => {
      if (error instanceof NoResponders) return otherwise();
      throw error;
    });
  }

  private async place(entry: CatalogEntry, { source, personId, signInId }: RelayRequest): Promise<string> {
    const host = await this.bus.request(placeConnection, { source, personId, signInId }).catch(asUnsent);
    this.hosts.set(entry, (this.hosts.get(entry) ?? new Map<string, string>()).set(personId, host));
    return host;
  }
}

/** Doubt would mean that the source may have acted. */
function asUnsent(error: SluiceError): never {
  throw error.isInDoubt ? new SluiceError('service_unavailable', error.message) : error;
}
