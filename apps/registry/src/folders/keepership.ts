import { join } from 'node:path';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { tryLock } from '@sluice/processes';
import { Settings } from '@sluice/runtime';

/** Of the replicas that have the keeper's name and home, one keeps the folders. When it ends, another may. */
@Injectable()
export class Keepership implements OnApplicationShutdown {
  private release: (() => void) | undefined;

  constructor(private readonly settings: Settings) {}

  get isOurs(): boolean {
    return this.release !== undefined;
  }

  claim(): boolean {
    this.release ??= tryLock(join(this.settings.home, 'run', 'folders.lock'));
    return this.isOurs;
  }

  onApplicationShutdown(): void {
    this.release?.();
    this.release = undefined;
  }
}
