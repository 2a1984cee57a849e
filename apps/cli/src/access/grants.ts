import { type GrantView, isWithin, normalPathOf, ROLES } from '@sluice/contracts';
import type { GrantFlags } from './grant-options.ts';

/** `reader on files, memory; operator on tracker (only close_issue)` */
export function describeGrants(grants: GrantView[]): string {
  const parts = ROLES.flatMap((role) => {
    const scopes = grants.filter((grant) => grant.role === role).map(describeScope);
    return scopes.length > 0 ? [`${role} on ${scopes.join(', ')}`] : [];
  });
  return parts.join('; ') || 'no access';
}

function describeScope({ source, path, tools }: GrantView): string {
  const under = path === undefined ? '' : ` under ${path}`;
  return `${source ?? 'all sources'}${under}${tools ? ` (only ${tools.join(', ')})` : ''}`;
}

/** Whether `grants` give less than a key was asked to have. What was not asked for is not missed. */
export function fallsShort(
  grants: GrantView[],
  { role = 'reader', source: sources, tool: tools = [], path }: GrantFlags,
): boolean {
  const wanted = sources ?? grants.map(({ source }) => source);
  const isCovered = (source: string | null): boolean =>
    grants.some(
      (grant) =>
        (grant.source === null || grant.source === source) &&
        ROLES.indexOf(grant.role) >= ROLES.indexOf(role) &&
        (path === undefined || isWithin(normalPathOf(path), normalPathOf(grant.path ?? '/'))) &&
        tools.every((tool) => grant.tools?.includes(tool) ?? true),
    );
  return grants.length === 0 || !wanted.every(isCovered);
}

/** `grants` on top of `earlier`, replacing only those for the same source. */
export function mergeGrants(earlier: GrantView[], grants: GrantView[]): GrantView[] {
  return [...earlier.filter((kept) => grants.every(({ source }) => source !== kept.source)), ...grants];
}
