import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import { referenceTo } from '@sluice/contracts';
import type { ListedServer } from './server-lists.ts';

/** `${NAME}`, `${NAME:-default}` with at most one variable in the default, `$NAME`, or `%NAME%` alone. */
const VARIABLE =
  /\$\{([^{}]{1,200}?)(?::-((?:[^{}]|\{[^{}]{0,200}\}){0,2000}))?\}|\$([A-Za-z_]\w*)|^%([A-Z_][A-Z\d_]+)%(?=$|[\\/])/g;
const PROJECT_FOLDER =
  /^(workspace(Folder(:.*)?|Root|Path)|extensionPath|cwd|PWD|CLAUDE_(PLUGIN_ROOT|PROJECT_DIR))$/;
const HOME_FOLDER = /^(userHome|HOME|USERPROFILE)$/;
const CREDENTIAL = /key|token|secret|passw|(^|_)pat$/i;

interface Use {
  /** The server is a local process, which is told its user's home folder in any case. */
  isLocal?: boolean;
  /** The variables that the program expands by itself. */
  leaves?(name: string, isBraced: boolean): boolean;
}

/** Turns a client's variables into references to secrets. It never reads this process's own. */
export class Variables {
  /** Those that stood for nothing, since their default is empty. */
  readonly emptied = new Set<string>();

  constructor(private readonly server: ListedServer) {}

  expand(text: string, use: Use = {}): string {
    return text.replace(
      VARIABLE,
      (match, braced?: string, fallback?: string, bare?: string, windows?: string, ...rest: unknown[]) => {
        if (bare && !this.server.isGemini && !standsAlone(bare, text, rest[0] as number)) return match;
        const name = (braced ?? bare ?? windows!).trim().replace(/^(env|localEnv)[:.]/, '');
        if (name.startsWith('secret:') || use.leaves?.(name, bare === undefined)) return match;
        return this.pathOf(name, use) ?? this.valueOf(name, fallback, use);
      },
    );
  }

  /** A whole variable or header. Undefined if all that it would hold is an optional variable. */
  expandOptional(text: string, use: Use = {}): string | undefined {
    const expanded = this.expand(text, use);
    return expanded !== text && /^((bearer|basic|token) *)?$/i.test(expanded) ? undefined : expanded;
  }

  private pathOf(name: string, { isLocal }: Use): string | undefined {
    if (name === '/' || name === 'pathSeparator') return sep;
    // With no project's folder to put there, the reviewer is asked for one.
    const { folder } = this.server;
    if (name === 'workspaceFolderBasename') return folder && basename(folder);
    if (PROJECT_FOLDER.test(name)) return folder;
    return isLocal && HOME_FOLDER.test(name) ? homedir() : undefined;
  }

  private valueOf(name: string, fallback: string | undefined, use: Use): string {
    const own = name.replace(/^(input:|user_config\.)/, '');
    const input = name.startsWith('input:') ? this.server.inputs.get(own) : undefined;
    if (fallback === '') {
      this.emptied.add(own);
      return '';
    }
    // The default of a credential is a dummy, or else must not be shown.
    if (input?.password === true || CREDENTIAL.test(own)) return secretFor(own);
    if (fallback !== undefined) return this.expand(fallback, use);
    const preset = input?.default;
    // A prompt's default could name the prompt.
    const isUsable = typeof preset === 'string' && /^.{1,500}$/.test(preset) && !preset.includes('input:');
    return isUsable ? this.expand(preset, use) : secretFor(own);
  }
}

export function secretFor(variable: string): string {
  const name = variable.replace(/[^\w.-]/gu, (character) =>
    character < '\x80' ? '_' : `u${character.codePointAt(0)!.toString(16)}`,
  );
  return referenceTo(name.slice(0, 200) || '_');
}

/** Tells `$TOKEN` and `--key=$KEY` from a password such as `pa$WORD`. */
function standsAlone(name: string, text: string, at: number): boolean {
  const around = (text[at - 1] ?? '') + (text[at + name.length + 1] ?? '');
  return /^[A-Z][A-Z\d_]+$/.test(name) && /^[\s=:/"']*$/.test(around);
}
