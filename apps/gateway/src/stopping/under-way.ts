import { type Cancellation, InFlight } from '@sluice/runtime';

/** Requests that are being answered. */
export class UnderWay<Request extends { cancellation: Cancellation }> {
  private readonly open = new InFlight<number, Request>();
  private begun = 0;

  get all(): Request[] {
    return this.open.values();
  }

  /** Gives the key for `end`. */
  begin(request: Request): number {
    this.open.set(this.begun, request);
    return this.begun++;
  }

  end(key: number): void {
    this.open.take(key);
  }
}
