import { readFileSync, writeFileSync } from 'node:fs';
import type { IncomingHttpHeaders } from 'node:http';
import { join } from 'node:path';
import type { JsonObject, Secrets, SourceConfig } from '@sluice/contracts';
import { temporaryFolder } from '@sluice/testing';
import type { z } from 'zod';
import { projectFile, type Variables } from './program.ts';

/** What an admin needs to add a source. */
export interface Source {
  mcp: z.input<typeof SourceConfig>['mcp'];
  secrets?: Secrets;
}

/** How a scripted server behaves. `fixtures/scripted-server.js` has its standard tools. */
export interface Script {
  name?: string;
  /** It speaks only this one. The default is `legacy`. */
  era?: 'legacy' | 'modern';
  /** Offered in place of the standard tools. Each is labelled as a read unless it has its own labels. */
  tools?: JsonObject[];
  prompts?: JsonObject[];
  instructions?: string;
  pageSize?: number;
  /** Its last page names itself as the next. */
  repeatsCursor?: boolean;
  /** It never answers. */
  silent?: boolean;
}

interface LocalScript extends Script {
  args?: string[];
  env?: Variables;
  /** It prints log lines on stdout. */
  noisy?: boolean;
  /** It prints this on stderr and exits, as soon as it starts. */
  crashesWith?: string;
  /** The variables that it prints when it crashes. */
  leaks?: string[];
  /** It and its child ignore SIGTERM and the end of input. */
  stubborn?: boolean;
}

interface SourceEvent {
  /** A message's method, or `start`, `child`, `refused` or `disconnected`. */
  method: string;
  name?: string;
  meta?: JsonObject;
  pid: number;
  childPid?: number;
  headers?: IncomingHttpHeaders;
}

/** What a scripted server has seen. It writes each event down before it acts on it. */
export class Journal {
  readonly file: string = join(temporaryFolder(), 'journal.jsonl');

  constructor() {
    writeFileSync(this.file, '');
  }

  seen(method?: string): SourceEvent[] {
    const lines = readFileSync(this.file, 'utf8').split('\n').slice(0, -1);
    return lines.map((line) => JSON.parse(line) as SourceEvent).filter((e) => !method || e.method === method);
  }

  /** The names of the tools that were called, in order. */
  calls(): (string | undefined)[] {
    return this.seen('tools/call').map(({ name }) => name);
  }
}

/** A scripted server that Sluice runs over stdio. `rescript` changes how it behaves from its next start. */
export function localSource({ args = [], env = {}, ...script }: LocalScript = {}): Source &
  Journal & { commandLine: string[]; rescript(changes: Script): void } {
  const journal = new Journal();
  const scriptFile = `${journal.file}.script`;
  const rescript = (changes: Script): void =>
    writeFileSync(
      scriptFile,
      JSON.stringify({ name: 'scripted', journal: journal.file, ...script, ...changes }),
    );
  rescript({});
  const words = [projectFile('e2e/fixtures/stdio-server.js'), scriptFile, ...args];
  return Object.assign(journal, {
    mcp: { transport: 'stdio' as const, command: process.execPath, args: words, env },
    commandLine: [process.execPath, ...words],
    rescript,
  });
}
