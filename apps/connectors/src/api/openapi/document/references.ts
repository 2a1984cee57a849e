import { $RefParser, type FileInfo, type ParserOptions } from '@apidevtools/json-schema-ref-parser';
import { isJsonObject, type JsonObject } from '@sluice/contracts';
import { Flaw } from '../flaw.ts';

/** Gives the parsed document at an address, or rejects with a `Flaw`. */
type LoadDocument = (url: string) => Promise<unknown>;

/** The parser takes time with the square of a reference's steps, and of the spaces in it. */
const MAX_STEPS = 128;
const MAX_CHARS = 2000;

type Reference = JsonObject & { $ref: string };

export function isReference(value: unknown): value is Reference {
  return isJsonObject(value) && typeof value.$ref === 'string';
}

/** A document with all that it refers to. A reference that leads nowhere fails only those who follow it. */
export class References {
  private readonly parser = new $RefParser();
  private readonly targets = new Map<string, unknown>();
  private readonly unread = new Map<string, string>();

  static async of(root: JsonObject, url: string, load: LoadDocument): Promise<References> {
    const references = new References();
    await references.resolve(root, url, load);
    return references;
  }

  /** What a value stands for. Keys beside a `$ref` win over those of its target. */
  follow(value: unknown): unknown {
    const seen = new Set<string>();
    let current = value;
    while (isReference(current)) {
      const { $ref, ...beside } = current;
      if (seen.has($ref)) throw new Flaw(`the reference ${shown($ref)} leads only to itself`);
      seen.add($ref);
      const target = this.targetOf($ref);
      current = isJsonObject(target) && Object.keys(beside).length > 0 ? { ...target, ...beside } : target;
    }
    return current;
  }

  /** The same object each time, so that a cycle can be told by identity. */
  targetOf(reference: string): unknown {
    if (!this.targets.has(reference)) this.targets.set(reference, this.lookUp(reference));
    const target = this.targets.get(reference);
    if (target instanceof Flaw) throw target;
    return target;
  }

  private lookUp(reference: string): unknown {
    const why = this.unread.get(reference.split('#', 1)[0]!);
    if (why) return new Flaw(`the reference ${shown(reference)} was not read: ${why}`);
    if (reference.length > MAX_CHARS || reference.split(/[/\\]/).length > MAX_STEPS)
      return new Flaw(
        `the reference ${shown(reference)} has more than ${MAX_STEPS} parts or ${MAX_CHARS} characters`,
      );
    try {
      return this.parser.$refs.get(reference);
    } catch {
      return new Flaw(`the reference ${shown(reference)} leads nowhere`);
    }
  }

  private async resolve(root: JsonObject, url: string, load: LoadDocument): Promise<void> {
    const read = async (file: FileInfo): Promise<object> => {
      try {
        const document = await load(file.url);
        anchorReferences(document, file.url, true);
        return { document };
      } catch (error) {
        this.unread.set(file.url, (error as Error).message);
        return {};
      }
    };
    const unwrap = ({ data }: FileInfo): unknown => (data as { document?: unknown }).document ?? {};
    // The parser's own readers of files and addresses are off: `load` is its only way out.
    const options = {
      resolve: {
        external: anchorReferences(root, url, false),
        file: false,
        http: false,
        guarded: { order: 1, canRead: true, read },
      },
      parse: { parsed: { order: 1, canParse: true, allowEmpty: true, parse: unwrap } },
    };
    await this.parser.resolve(url, root, options as ParserOptions);
  }
}

/**
 * Makes references absolute, so that they keep their meaning outside their document; those within the root
 * stay as they are. Returns whether it changed any.
 */
function anchorReferences(document: unknown, base: string, isExternal: boolean): boolean {
  let changed = false;
  const pending = [document];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value !== 'object' || value === null) continue;
    if (isReference(value) && (isExternal || !value.$ref.startsWith('#'))) {
      value.$ref = URL.parse(value.$ref, base)?.href ?? '#/(not an address)';
      changed = true;
    }
    for (const child of Object.values(value)) if (typeof child === 'object') pending.push(child);
  }
  return changed;
}

/** Without its folder or host, which agents must not learn. */
function shown(reference: string): string {
  const [address = '', pointer] = reference.split('#');
  const name = address.replace(/\?.*/, '').split('/').at(-1);
  return JSON.stringify(`${name}${pointer === undefined ? '' : `#${pointer}`}`.slice(0, 200));
}
