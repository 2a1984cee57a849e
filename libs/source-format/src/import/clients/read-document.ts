import { describeNote, LIMITS } from '@sluice/contracts';
import { getNodeValue } from 'jsonc-parser';
import { parse, TomlError } from 'smol-toml';
import { FileError } from '../../file-error.ts';
import { JsonFile } from '../../json/json-file.ts';

/** Its first line is a comment, a table's header or an assignment. No JSON object starts so. */
const TOML_START = /^\s*(#|\[+\s*[\w"'][^\n,]*\]|[\w"'.-]+[ \t]*=)/;

/** A longer file was written by a program, and its syntax tree would take some thirty times its size. */
const LONGEST_TYPED = 1024 * 1024;

/** JSON, with or without comments, or TOML. The file's name plays no part. Throws `FileError`. */
export function readDocument(text: string, file: string, warnings: string[]): unknown {
  const document = parseDocument(text, file, warnings);
  const { value: levels } = LIMITS.jsonDepth;
  if (nestsDeeper(document, levels))
    throw new FileError(file, null, `It nests deeper than ${levels} levels.`);
  return document;
}

function nestsDeeper(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((item) => nestsDeeper(item, levels - 1));
}

function parseDocument(text: string, file: string, warnings: string[]): unknown {
  if (/^\s*```/.test(text)) throw new FileError(file, 1, 'Remove the Markdown fence (```) around it.');
  if (!TOML_START.test(text)) {
    if (text.length > LONGEST_TYPED) {
      try {
        return JSON.parse(text);
      } catch {
        // The lenient reader takes it, or names the line.
      }
    }
    const json = new JsonFile(text, file, true);
    warnings.push(...json.warnings.map(describeNote));
    return getNodeValue(json.root);
  }
  try {
    return parse(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // Its further lines quote the file, secrets and all.
    const cause = error.message.split('\n')[0]!.replace('Invalid TOML document: ', '');
    throw new FileError(file, error.line, `It is neither JSON nor valid TOML: ${cause}.`);
  }
}
