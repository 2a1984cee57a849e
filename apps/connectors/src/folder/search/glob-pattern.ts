import { SluiceError } from '@sluice/contracts';
import { RE2JS } from 're2js';

const TOKEN = /\\.|\[[!^]?\]?[^\]]*\]|(?<=^|[/{,])\*\*(?:\/|(?=$|[,}]))|\*+|./gsu;

interface GlobPattern {
  matches(path: string): boolean;
  /** Set if every match has this extension, so that ripgrep need not open other files. */
  extension?: string;
}

/**
 * ripgrep's own globs override .gitignore, and the usual libraries backtrack, so that one `*a*a*a*a*b`
 * would stall every call. This runs on a linear-time engine.
 */
export function compileGlob(given: string): GlobPattern {
  const isNegated = given.startsWith('!');
  const glob = given.slice(isNegated ? 1 : 0).normalize();
  if (glob.split('/').includes('..')) throw invalid('It cannot hold "..".');
  const isName = !glob.includes('/');
  const expression = compile(translate(glob.replace(/^\.?\//, '').replace(/\/$/, '/**')));
  return {
    matches: (path) =>
      expression.testExact(path.slice(isName ? path.lastIndexOf('/') + 1 : 0).normalize()) !== isNegated,
    extension: isNegated ? undefined : /\.([a-z\d]+)$/i.exec(glob)?.[1],
  };
}

function translate(glob: string): string {
  let depth = 0;
  const expression = glob.replace(TOKEN, (token) => {
    if (token === '**/') return '(?:.*/)?';
    if (token.startsWith('*')) return token === '**' ? '.*' : '[^/]*';
    if (token === '?') return '[^/]';
    if (token === '{' || (token === '}' && depth > 0)) {
      depth += token === '{' ? 1 : -1;
      return token === '{' ? '(?:' : ')';
    }
    if (token === ',' && depth > 0) return '|';
    if (token.startsWith('[') && token.length > 2) return translateClass(token.slice(1, -1));
    return RE2JS.quote(token.replace(/^\\(?=.)/s, ''));
  });
  if (depth > 0) throw invalid('A "{" is not closed. Write \\{ for the character itself.');
  return expression;
}

function translateClass(body: string): string {
  const members = body.replace(/^[!^]/, '').replace(/[\\[\]^]|^-/g, '\\$&');
  return /^[!^]/.test(body) ? `[^/${members}]` : `[${members}]`;
}

function compile(expression: string): RE2JS {
  try {
    return RE2JS.compile(expression, RE2JS.DOTALL);
  } catch {
    throw invalid('Check its [ranges]. Write \\[ for the character itself.');
  }
}

function invalid(cause: string): SluiceError {
  return new SluiceError('invalid_input', `The glob is not valid. ${cause}`);
}

/** The glob, as ripgrep and .gitignore write it, for exactly this path. */
export function escapeGlob(path: string): string {
  return path.replace(/[\\*?[\]{} ]/g, '\\$&').replace(/\p{Cc}/gu, '?');
}
