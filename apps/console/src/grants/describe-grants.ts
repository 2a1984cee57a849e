import { type GrantView, ROLES } from '@sluice/contracts';
import { counted } from '../text/wording.ts';

const MAX_NAMED = 4;

/** Short enough for a row: "operator on 2 tools of tracker; reader on wiki under docs, crm". */
export function describeGrants(grants: GrantView[]): string {
  const parts = ROLES.toReversed().flatMap((role) => {
    const scopes = grants.filter((grant) => grant.role === role).map(describeScope);
    const more = scopes.length > MAX_NAMED ? ` and ${scopes.length - MAX_NAMED} more` : '';
    return scopes.length > 0 ? [`${role} on ${scopes.slice(0, MAX_NAMED).join(', ')}${more}`] : [];
  });
  return parts.join('; ') || 'without access';
}

function describeScope({ source, path, tools }: GrantView): string {
  return [tools && `${counted(tools.length, 'tool')} of`, source ?? 'all sources', path && `under ${path}`]
    .filter(Boolean)
    .join(' ');
}
