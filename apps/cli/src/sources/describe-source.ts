import {
  type ConnectionStatus,
  isDetail,
  safeLine,
  type SourceConfig,
  type SourceDetail,
  type SourceOutcome,
  type SourceView,
  traitsOf,
} from '@sluice/contracts';
import { type Field, fields, wrapNames } from '../output/layout.ts';
import { count, localTime, paint, type Tone } from '../output/style.ts';
import { folderTrouble } from './describe-folder.ts';

const TOOLS_IN_SUMMARY = 20;
const TONES: Record<ConnectionStatus, Tone> = {
  connected: 'green',
  untested: 'dim',
  needs_auth: 'yellow',
  local_disabled: 'yellow',
  failed: 'red',
};

export function isConnected({ connectionStatus }: SourceView): boolean {
  return connectionStatus === 'connected';
}

export function statusOf({ enabled, connectionStatus, review }: SourceView): { text: string; tone: Tone } {
  if (review === 'trust') return { text: 'untrusted', tone: 'yellow' };
  return enabled
    ? { text: connectionStatus, tone: TONES[connectionStatus] }
    : { text: 'disabled', tone: 'dim' };
}

/** The command that settles what a source waits for. */
export function reviewCommand({ slug, review }: SourceView): string {
  return review ? `sluice source ${review} ${slug}` : '';
}

/** What a test found, or why it failed and what to do about it. */
export function describeTest(source: SourceOutcome): string[] {
  if (!isDetail(source)) {
    const { tools, connectionError, nextStep } = source;
    return [
      headline(source),
      ...fields([
        ['Tools', wrapNames(tools)],
        ['Cause', connectionError],
        ['Next step', nextStep],
      ]),
    ];
  }
  const found: Field[] = isConnected(source) ? offer(source, TOOLS_IN_SUMMARY) : [];
  return [headline(source), ...fields([...found, ...trouble(source)])];
}

export function describeSource(source: SourceDetail): string[] {
  const { config, observedAt } = source;
  return [
    headline(source),
    ...fields([
      ...destination(config),
      ['Shared', config.shared ? 'yes, one for everyone' : 'no, one for each person'],
      ['Changes', config.followChanges ? 'accepted without review' : undefined],
      ['Timeouts', `${config.startupTimeoutMs} ms to start, ${config.toolTimeoutMs} ms for a call`],
      ['Files', source.folder?.isRemoved ? undefined : source.folder?.path],
      ['Last seen', observedAt && localTime(observedAt)],
      ...offer(source, Infinity),
      ...trouble(source),
    ]),
  ];
}

function headline(source: SourceView): string {
  const { text, tone } = statusOf(source);
  const mark = { connected: '✓', disabled: '·', untested: '·', untrusted: '·' }[text] ?? '✗';
  const tools = text === 'connected' ? `, ${count(source.toolCount, 'tool')}` : '';
  return `${paint(tone, mark)} ${paint('bold', safeLine(source.slug))}: ${safeLine(text)}${tools}`;
}

function destination(config: SourceConfig): Field[] {
  if (config.type !== 'mcp') {
    return traitsOf(config).facts.map(([label, value]) => [
      safeLine(label),
      safeLine(typeof value === 'string' ? value : value.plain),
    ]);
  }
  const { mcp } = config;
  if (mcp.transport === 'stdio') {
    const words = [mcp.command, ...mcp.args].map((word) =>
      /^\S+$/.test(word) ? word : JSON.stringify(word),
    );
    return [
      ['Command', words.join(' ')],
      ['Folder', mcp.cwd],
      ['Runner', mcp.runner],
      ['Variables', wrapNames(Object.keys(mcp.env))],
    ];
  }
  return [
    ['URL', mcp.url],
    ['Credential', mcp.authType === 'bearer' ? 'bearer token' : undefined],
    ['Headers', wrapNames(Object.keys(mcp.headers))],
  ];
}

function offer({ server, tools }: SourceDetail, maxTools: number): Field[] {
  const more = tools.length > maxTools ? [`and ${tools.length - maxTools} more`] : [];
  return [
    ['Server', server && safeLine(`${server.name} ${server.version}, protocol ${server.protocolVersion}`)],
    ['Tools', wrapNames([...tools.slice(0, maxTools), ...more])],
  ];
}

function trouble(source: SourceDetail): Field[] {
  const { diagnosis, connectionError, stderrTail, skipped } = source;
  return [
    ['Cause', diagnosis?.detail ?? connectionError],
    ['Stderr', isConnected(source) ? undefined : stderrTail],
    ['Skipped', skipped.map(({ name, reason }) => safeLine(`${name}: ${reason}`)).join('\n')],
    ['Secrets to enter', wrapNames(source.missingSecrets)],
    ['Next step', diagnosis?.nextStep],
    ...folderTrouble(source.folder),
    ['To review', reviewCommand(source)],
  ];
}
