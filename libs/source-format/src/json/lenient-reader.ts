import type { JsonObject } from '@sluice/contracts';
import type { Node } from 'jsonc-parser';
import * as z from 'zod';
import { entriesOf, type JsonFile } from './json-file.ts';
import { fold, nearMissOf } from './spelling.ts';

type Schema = z.core.$ZodType;

export interface Habits {
  /** Chooses a union's option where its discriminator is missing or goes by another name. */
  optionOf?(discriminator: string, given: string | undefined, keys: string[]): string | undefined;
  /** Keys that are known and have no use. */
  unused?: string[];
  onNearMiss?(value: Node, key: string, meant: string): void;
}

/**
 * Reads a file along a schema, and bears with what has one meaning only: letter case, `null` for absent, a
 * number or `true` in or out of quotes. It leaves unknown keys out, unless the schema keeps them.
 */
export class LenientReader {
  constructor(
    private readonly file: JsonFile,
    private readonly habits: Habits = {},
  ) {}

  /** Throws a `FileError` for the first fault. */
  parse<Output>(schema: z.ZodType<Output>): Output {
    const parsed = schema.safeParse(this.read(this.file.root, schema), {
      error: ({ input }) => (input === undefined ? 'It is missing' : undefined),
    });
    if (parsed.success) return parsed.data;
    const issue = parsed.error.issues[0]!;
    const { message } = issue.code === 'invalid_key' ? (issue.issues[0] ?? issue) : issue;
    const path = issue.path.filter((step) => typeof step !== 'symbol');
    const hints = this.file.warnings.map(({ cause }) => ` ${cause}`).join('');
    throw this.file.errorAt(
      this.file.nearest(path),
      `${path.join('.')}: ${message.replace(/\.?$/, '.')}${hints}`,
    );
  }

  private read(node: Node, schema: Schema): unknown {
    const { def } = schema._zod;
    if ('innerType' in def) return this.read(node, def.innerType as Schema);
    if (schema instanceof z.ZodPipe) return this.read(node, schema.in);
    if (schema instanceof z.ZodUnion) return this.readUnion(node, schema);
    if (node.type === 'object') {
      if (schema instanceof z.ZodObject) return this.readObject(node, schema);
      if (schema instanceof z.ZodRecord) {
        const entries = entriesOf(node).filter(([, value]) => value.type !== 'null');
        return Object.fromEntries(entries.map(([key, value]) => [key, this.read(value, schema.valueType)]));
      }
    }
    if (node.type === 'array' && schema instanceof z.ZodArray) {
      return node.children!.map((item) => this.read(item, schema.element));
    }
    return this.readScalar(node, schema);
  }

  private readScalar(node: Node, schema: Schema): unknown {
    const { type } = schema._zod.def;
    // From the text, so that 1.10 and a long id keep their digits.
    if (type === 'string' && (node.type === 'number' || node.type === 'boolean'))
      return this.file.textOf(node);
    if (type === 'number' && node.type === 'number') return node.value;
    if (node.type !== 'string') return this.file.valueAt(node);
    const text = node.value as string;
    if (type === 'boolean' && /^(true|false)$/.test(fold(text))) return fold(text) === 'true';
    if (type === 'number' && /^\d+$/.test(text)) return Number(text);
    return choicesOf(schema).find((choice) => fold(choice) === fold(text)) ?? text;
  }

  private readUnion(node: Node, union: z.ZodUnion): unknown {
    const objects = union.options.filter((option) => option instanceof z.ZodObject);
    if (node.type !== 'object') return this.read(node, union.options[0]!);
    if (!(union instanceof z.ZodDiscriminatedUnion)) return this.read(node, objects[0] ?? union.options[0]!);

    const { discriminator } = union.def;
    const entries = entriesOf(node).filter(([, value]) => !isBlank(value));
    const stated = entries.find(([key]) => fold(key) === fold(discriminator))?.[1];
    const given = stated && fold(String(stated.value));
    const choice =
      this.habits.optionOf?.(
        discriminator,
        given,
        entries.map(([key]) => fold(key)),
      ) ?? given;
    const choicesIn = ({ shape }: z.ZodObject): string[] => choicesOf(shape[discriminator] as Schema);
    const option = objects.find((candidate) => choicesIn(candidate).includes(choice ?? ''));
    if (option) {
      const elsewhere = objects.flatMap(({ shape }) => Object.keys(shape));
      return { ...this.readObject(node, option, elsewhere), [discriminator]: choice };
    }
    throw this.file.errorAt(
      stated ?? node,
      `${discriminator}: Give one of ${objects.flatMap(choicesIn).join(', ')}.`,
    );
  }

  private readObject(node: Node, { shape, def }: z.ZodObject, elsewhere: string[] = []): JsonObject {
    const known = Object.keys(shape);
    const read = new Map<string, unknown>();
    for (const [key, value] of entriesOf(node)) {
      const name = known.find((candidate) => fold(candidate) === fold(key));
      if (!name) {
        if (def.catchall instanceof z.ZodUnknown) read.set(key, this.readScalar(value, def.catchall));
        this.noteUnknown(value, key, known, elsewhere);
        continue;
      }
      if (read.has(name)) throw this.file.errorAt(value, `"${name}" is given twice, once as "${key}".`);
      if (name !== key) this.file.warnAt(value, `"${key}" is read as "${name}".`);
      const field = shape[name] as z.ZodType;
      const isAbsent = isBlank(value) && !field.safeParse(value.value).success;
      if (!isAbsent) read.set(name, this.read(value, field));
    }
    return Object.fromEntries(read);
  }

  private noteUnknown(value: Node, key: string, known: string[], elsewhere: string[]): void {
    if (this.habits.unused?.includes(key) || isBlank(value) || value.children?.length === 0) return;
    if (elsewhere.includes(key)) {
      return this.file.warnAt(
        value,
        `"${key}" is for another kind of source. It has no effect, and stays as it is.`,
      );
    }
    const meant = nearMissOf(key, known);
    if (!meant) return;
    this.habits.onNearMiss?.(value, key, meant);
    this.file.warnAt(value, `"${key}" has no effect. Did you mean "${meant}"?`);
  }
}

function isBlank({ value }: Node): boolean {
  return value === null || value === '';
}

function choicesOf({ _zod }: Schema): string[] {
  return [...(_zod.values ?? [])].filter((value) => typeof value === 'string');
}
