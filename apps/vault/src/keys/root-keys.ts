import { hkdfSync, randomBytes } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { SluiceError } from '@sluice/contracts';
import { flushToDisk, Settings } from '@sluice/runtime';

const MIN_CHARACTERS = 32;

export interface RootKey {
  /** Names the key, and gives nothing of it away. */
  id: string;
  bytes: Uint8Array;
}

/** The newest root key and, after it, the retired ones. They are separated by line breaks or commas. */
@Injectable()
export class RootKeys {
  /** The variable or file that they come from. */
  readonly origin: string;
  /** Sluice writes only to a file of its own: whatever put another in place may put the old one back. */
  readonly areGenerated: boolean;
  private readonly variable: string | undefined;
  private known: RootKey[] = [];

  constructor({ rootKey, rootKeyFile, home }: Settings) {
    this.variable = rootKey;
    this.origin = rootKey ? 'SLUICE_ROOT_KEY' : (rootKeyFile ?? join(home, 'root.key'));
    this.areGenerated = !rootKey && !rootKeyFile;
  }

  newest(): RootKey {
    return this.read()[0]!;
  }

  /** Whether the key would still be there after a restart. */
  has(id: string): boolean {
    return this.read().some((key) => key.id === id);
  }

  /** Looks again for a key that it does not know, since another replica may have rotated. */
  get(id: string): RootKey {
    const key = this.known.find((each) => each.id === id) ?? this.read().find((each) => each.id === id);
    if (key) return key;
    throw new SluiceError(
      'wrong_root_key',
      `The vault is sealed with the root key ${id}, which is not in ${this.origin}. ` +
        'Give Sluice that key, alone or beside the others; nothing was changed.',
    );
  }

  forEmptyVault(): RootKey {
    return this.areGenerated && !existsSync(this.origin) ? this.generate() : this.newest();
  }

  /** Puts a new key on the file's first line. Call it within a write of the vault, so that replicas take turns. */
  generate(): RootKey {
    const isThere = existsSync(this.origin);
    const file = isThere ? realpathSync(this.origin) : this.origin;
    try {
      const text = `${randomBytes(32).toString('base64url')}\n${isThere ? readFileSync(file, 'utf8') : ''}`;
      writeFileSync(`${file}.draft`, text, { mode: 0o600, flush: true });
      renameSync(`${file}.draft`, file);
      flushToDisk(dirname(file));
    } catch (error) {
      throw new SluiceError(
        'invalid_setting',
        `Cannot save a new root key: ${(error as Error).message}. To supply your own, set SLUICE_ROOT_KEY_FILE.`,
      );
    }
    return this.newest();
  }

  private read(): RootKey[] {
    const lines = (this.variable ?? this.readFile()).split('\n').filter((line) => !/^\s*#/.test(line));
    const keys = lines.flatMap((line) => line.split(',').map((key) => key.trim())).filter(Boolean);
    if (keys.length > 0 && keys.every((key) => key.length >= MIN_CHARACTERS))
      return (this.known = keys.map(derive));
    throw new SluiceError(
      'wrong_root_key',
      `A root key in ${this.origin} is too short: it needs at least ${MIN_CHARACTERS} random characters. ` +
        'A line break or a comma ends a key, and # begins a comment line.',
    );
  }

  private readFile(): string {
    try {
      return readFileSync(this.origin, 'utf8');
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      throw new SluiceError(
        'wrong_root_key',
        `The root key file ${this.origin} ${code === 'ENOENT' ? 'is missing' : `cannot be read (${code})`}. ` +
          'Put it back, or give the key in SLUICE_ROOT_KEY or SLUICE_ROOT_KEY_FILE.',
      );
    }
  }
}

function derive(key: string): RootKey {
  return {
    id: Buffer.from(hkdfSync('sha256', key, '', 'sluice root key id', 8)).toString('hex'),
    bytes: new Uint8Array(hkdfSync('sha256', key, '', 'sluice root key', 32)),
  };
}
