import {
  type ConnectionStatus,
  patternIn,
  type Rules,
  safeLine,
  type SourceConfig,
  traitsOf,
} from '@sluice/contracts';
import { quote } from 'shlex';
import { type Field, fields, wrapNames } from '../output/layout.ts';
import { count, done, paint } from '../output/style.ts';

/** What an import says of one source. `--json` prints a list of these. */
export interface Imported {
  slug: string;
  type: string;
  enabled: boolean;
  connectionStatus: ConnectionStatus;
  outcome: 'found' | 'added' | 'present';
  review: string | null;
  missingSecrets: string[];
  notes: string[];
  config: SourceConfig;
  rules: Rules;
}

export function describeImport(
  path: string,
  sources: Imported[],
  skipped: number,
  isDryRun: boolean,
): string[] {
  const having = (outcome: Imported['outcome']): number =>
    sources.filter((source) => source.outcome === outcome).length;
  const rest = [
    having('present') > 0 && `${having('present')} here already`,
    skipped > 0 && `${skipped} skipped`,
  ];
  const lead = isDryRun
    ? `Found ${count(sources.length, 'source')} in`
    : `Added ${count(having('added'), 'source')} from`;
  const summary = `${[`${lead} ${safeLine(path)}`, ...rest.filter(Boolean)].join('; ')}.`;
  return [
    ...sources.flatMap(describeSource),
    having('added') > 0 ? done(summary) : summary,
    ...nextSteps(sources, isDryRun),
  ];
}

function describeSource({
  slug,
  enabled,
  outcome,
  config,
  rules,
  missingSecrets,
  notes,
}: Imported): string[] {
  const marks = [!enabled && 'disabled', outcome === 'present' && 'here already'].filter(Boolean);
  const endpoints = (list: Rules['allowedApiEndpoints']): string[] =>
    (list ?? []).map(({ method, path }) => `${method} ${path}`);
  const tools = (list: Rules['blockedTools']): string[] => (list ?? []).map(patternIn);
  const details: Field[] = [
    [
      'Runs without asking',
      wrapNames([...tools(rules.allowedMcpPatterns), ...endpoints(rules.allowedApiEndpoints)]),
    ],
    ['Blocked', wrapNames([...tools(rules.blockedTools), ...endpoints(rules.blockedApiEndpoints)])],
    ['Offers only', rules.onlyTools && (wrapNames(tools(rules.onlyTools)) || 'nothing')],
    ['Changed tools', config.followChanges ? 'skip review' : undefined],
    ['Notes', notes.map(safeLine).join('\n')],
  ];
  return [
    paint('bold', slug) + (marks.length > 0 ? ` (${marks.join(', ')})` : ''),
    ...fields([
      destinationField(config),
      ['Needs secrets', wrapNames(missingSecrets)],
      ['Sign-in', traitsOf(config).usesOAuth ? 'OAuth, once it is trusted' : undefined],
      ...(outcome === 'present' ? [] : details),
    ]),
    '',
  ];
}

function destinationField(config: SourceConfig): Field {
  if (config.type === 'local') return ['Folder', safeLine(config.local.path)];
  if (config.type === 'library') return ['Library', 'hosted by Sluice'];
  if (config.type === 'api') return ['API', safeLine(config.api.baseUrl)];
  const { mcp } = config;
  if (mcp.transport !== 'stdio') return ['Address', safeLine(mcp.url)];
  return ['Command', safeLine([mcp.command, ...mcp.args].map(quote).join(' '))];
}

function nextSteps(sources: Imported[], isDryRun: boolean): string[] {
  const waiting = sources.filter(({ review }) => review === 'trust');
  if (waiting.length === 0) return [];
  if (isDryRun) return ['Nothing was changed. To import, run this again without --dry-run.'];
  return [
    'Nothing runs or connects until you trust it. Review each in the console, or with:',
    ...waiting.map(({ slug }) => `  sluice source trust ${slug}`),
  ];
}
