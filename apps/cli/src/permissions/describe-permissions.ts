import { patternIn, type PermissionsView, type Rules, safeLine, type ToolRule } from '@sluice/contracts';
import { type Cell, type Field, fields, table, wrapNames } from '../output/layout.ts';
import { count, done, paint } from '../output/style.ts';

type Tool = PermissionsView['tools'][number];

const MAX_SHOWN = 20;

export function describePermissions(view: PermissionsView): string[] {
  const { slug, rules, tools } = view;
  const columns = {
    tool: ({ name }: Tool) => name,
    class: classOf,
    pattern: ({ blockedBy, allowedBy }: Tool) => blockedBy ?? allowedBy ?? '',
  };
  return [
    paint('bold', slug),
    ...fields([
      [
        'Allowed',
        describeRules([...(rules.allowedMcpPatterns ?? []), ...asPatterns(rules.allowedApiEndpoints)]),
      ],
      ['Blocked', describeRules([...(rules.blockedTools ?? []), ...asPatterns(rules.blockedApiEndpoints)])],
      ['Only', rules.onlyTools && describeRules(rules.onlyTools)],
      ...findings(view, Infinity),
    ]),
    ...(tools.length > 0 ? ['', table(tools, columns)] : []),
    ...describeSuggestion(view),
  ];
}

/** Which tools an edit has moved to another class, and what is amiss with the rules now. */
export function describeChange(before: PermissionsView, after: PermissionsView): string[] {
  const earlier = new Map(before.tools.map((tool) => [tool.name, stateOf(tool)]));
  const moved = after.tools.filter((tool) => earlier.get(tool.name) !== stateOf(tool));
  const states = [...new Set(moved.map(stateOf))].map((state): Field => [
    `Now ${state}`,
    someNames(moved.filter((tool) => stateOf(tool) === state).map(({ name }) => name)),
  ]);
  return fields([...states, ['Tools', moved.length > 0 ? undefined : 'none changed'], ...findings(after)]);
}

/** What `doctor` says about the rules. */
export function findings(view: PermissionsView, max: number = MAX_SHOWN): Field[] {
  const misses = view.nearMisses.map(({ tool, pattern, reason }) =>
    safeLine(`${tool} is not allowed by "${pattern}": ${reason}`),
  );
  return [
    ['Near misses', shortened(misses, max).join('\n')],
    ['Match no tool', wrapNames(shortened(view.unmatchedPatterns, max))],
    ['Unused keys', wrapNames(shortened(view.unusedKeys, max))],
  ];
}

export function describeSuggestion({ slug, suggestedReads }: PermissionsView): string[] {
  if (suggestedReads.length === 0) return [];
  return [
    '',
    ...fields([['Suggested reads', someNames(suggestedReads)]]),
    `Until you accept them, each call asks a person. Accept with: sluice source allow-reads ${slug}`,
  ];
}

export function describeAllowedReads(slug: string, names: string[]): string[] {
  if (names.length === 0)
    return [`${slug} has no suggested reads to accept. See: sluice permissions show ${slug}`];
  return [
    done(`Allowed ${count(names.length, 'read')} of ${slug} to run without asking.`),
    ...fields([['Reads', someNames(names)]]),
  ];
}

function describeRules(rules: ToolRule[] | null | undefined): string {
  const lines = (rules ?? []).map((rule) =>
    safeLine(
      typeof rule === 'object' && rule.comment ? `${rule.pattern}  (${rule.comment})` : patternIn(rule),
    ),
  );
  return lines.join('\n') || 'no patterns';
}

function asPatterns(endpoints: Rules['allowedApiEndpoints']): ToolRule[] {
  return (endpoints ?? []).map(({ method, path, comment }) => ({ pattern: `${method} ${path}`, comment }));
}

function stateOf(tool: Tool): string {
  return tool.blockedBy === null ? tool.class : 'blocked';
}

function classOf(tool: Tool): Cell {
  return tool.blockedBy === null ? tool.class : { text: 'blocked', tone: 'red' };
}

function someNames(names: string[]): string {
  return wrapNames(shortened(names, 100));
}

function shortened(items: string[], max: number): string[] {
  return items.length > max ? [...items.slice(0, max), `and ${items.length - max} more`] : items;
}
