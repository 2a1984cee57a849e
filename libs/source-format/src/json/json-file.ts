import { type FileNote, LIMITS, parseJson } from '@sluice/contracts';
import {
  findNodeAtLocation,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
  visit,
} from 'jsonc-parser';
import { lineAt } from '../decode-text.ts';
import { FileError } from '../file-error.ts';

const MAX_DEPTH = LIMITS.jsonDepth.value;
const MAX_WARNINGS = 20;
const HINTS: Record<string, string> = {
  InvalidEscapeCharacter: ' Write each backslash twice.',
  InvalidSymbol: ' Put keys and text in straight double quotes, with plain spaces between.',
};

type Path = (string | number)[];

/** A JSON object as people save it: with a byte order mark, comments or trailing commas. Throws `FileError`. */
export class JsonFile {
  readonly root: Node;
  readonly warnings: FileNote[] = [];

  constructor(
    readonly text: string,
    readonly name: string,
    /** For a file of another program, which takes the last of a repeated key. Then that is only a warning. */
    private readonly lastKeyWins: boolean = false,
  ) {
    // A space in its place keeps every offset.
    const json = text.replace(/^\uFEFF/, ' ');
    this.checkStructure(json);
    const faults: ParseError[] = [];
    const root = parseTree(json, faults, { allowTrailingComma: true });
    if (faults[0]) throw this.syntaxError(faults[0]);
    if (root?.type !== 'object') throw this.errorAt(root, 'It must be a JSON object: { … }');
    this.root = root;
  }

  errorAt(place: { offset: number } | undefined, cause: string): FileError {
    return new FileError(this.name, place ? lineAt(this.text, place.offset) : null, cause);
  }

  warnAt({ offset }: { offset: number }, cause: string): void {
    if (this.warnings.length < MAX_WARNINGS)
      this.warnings.push({ file: this.name, line: lineAt(this.text, offset), cause });
  }

  textOf({ offset, length }: Node): string {
    return this.text.slice(offset, offset + length);
  }

  /** Its numbers keep every digit. */
  valueAt(node: Node): unknown {
    if (node.type === 'array') return node.children!.map((item) => this.valueAt(item));
    if (node.type === 'object')
      return Object.fromEntries(entriesOf(node).map(([key, value]) => [key, this.valueAt(value)]));
    return node.type === 'number' ? parseJson(this.textOf(node)) : node.value;
  }

  /** The node at `path`, or the nearest one above it. */
  nearest(path: Path): Node {
    return findNodeAtLocation(this.root, path) ?? this.nearest(path.slice(0, -1));
  }

  /** A second key would silently take the place of the first, and the parser recurses. */
  private checkStructure(json: string): void {
    const open: Set<string>[] = [];
    const enter = (offset: number): void => {
      if (open.push(new Set()) > MAX_DEPTH)
        throw this.errorAt({ offset }, `It nests deeper than ${MAX_DEPTH} levels.`);
    };
    const leave = (): void => void open.pop();
    let isBroken = false;
    visit(
      json,
      {
        onObjectBegin: enter,
        onArrayBegin: enter,
        onObjectEnd: leave,
        onArrayEnd: leave,
        onError: () => void (isBroken = true),
        onObjectProperty: (key, offset) => {
          if (!isBroken && open.at(-1)!.has(key)) {
            if (!this.lastKeyWins) throw this.errorAt({ offset }, `"${key}" is given twice.`);
            this.warnAt({ offset }, `"${key}" is given twice. The last one counts.`);
          }
          open.at(-1)!.add(key);
        },
      },
      { allowTrailingComma: true },
    );
  }

  private syntaxError(fault: ParseError): FileError {
    if (this.text.trim() === '') return this.errorAt(fault, 'It is empty.');
    if (this.text[fault.offset] === '`')
      return this.errorAt(fault, 'Remove the Markdown fence around the JSON.');
    const code = printParseErrorCode(fault.error);
    const words = code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
    const isCut = fault.offset + fault.length >= this.text.trimEnd().length && code !== 'EndOfFileExpected';
    return this.errorAt(
      fault,
      `It is not valid JSON: ${words}.${isCut ? ' The file ends too soon.' : (HINTS[code] ?? '')}`,
    );
  }
}

/** An object's keys, each with the node of its value. */
export function entriesOf(object: Node): [key: string, value: Node][] {
  return (object.children ?? []).map(({ children }) => [children![0]!.value as string, children![1]!]);
}
