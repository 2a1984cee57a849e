import type { ServiceName } from '@sluice/contracts';
import type { Program } from '../program.ts';

/** One `sluice start --service` of a team. Nothing restarts it but `start`. */
export class Member {
  /** Its latest run. */
  program!: Program;

  constructor(
    readonly service: ServiceName,
    private readonly launch: () => Program,
    private readonly onReady: () => void,
  ) {}

  get pid(): number {
    return this.program.child.pid!;
  }

  /** Resolves once it serves. A gateway comes back on the same port. */
  async start(): Promise<void> {
    this.program = this.launch();
    await this.program.started();
    this.onReady();
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    await this.program?.stop(signal);
  }
}
