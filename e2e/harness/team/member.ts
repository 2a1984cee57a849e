import { setTimeout as sleep } from 'node:timers/promises';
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
    const program = (this.program = this.launch());
    for (; !program.stdout.includes('is running'); await sleep(25)) {
      if (!program.running)
        throw new Error(`The ${this.service} service did not start:\n${(await program.ended()).stderr}`);
    }
    this.onReady();
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    await this.program?.stop(signal);
  }
}
