import { runSql } from '../harness/storage.ts';
import type { Sluice } from '../harness/sluice.ts';

const AGENTS = ['claude-code', 'claude-code', 'claude-code', 'triage', 'triage', 'release-notes', 'cursor'];
const TOOLS = [
  ['github', 'list_issues', 180],
  ['github', 'get_pull_request', 240],
  ['github', 'search_code', 600],
  ['linear', 'create_issue', 320],
  ['linear', 'list_projects', 150],
  ['postgres', 'query', 12],
  ['slack', 'post_message', 90],
  ['sentry', 'get_issue_details', 1400],
  ['docs', 'grep', 4],
  ['notion', 'search', 700],
  ['stripe', 'request', 260],
  ['figma', 'get_file', 2100],
] as const;

interface PastCall {
  time: string;
  agent: string;
  source: string;
  tool: string;
  outcome: string;
  durationMs: number;
}

/** Makes up the calls of the last 20 hours and adds them to the log, which then no longer verifies. */
export async function addPastCalls(sluice: Sluice, workspace: string, count: number): Promise<PastCall[]> {
  let seed = 1;
  const random = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const hoursAgo = Array.from({ length: count }, () => 10 * (random() + random())).sort((a, b) => b - a);
  const calls = hoursAgo.map((hours): PastCall => {
    const [source, tool, usualMs] = TOOLS[Math.floor(random() ** 2 * TOOLS.length)]!;
    const fails = random() < (source === 'linear' && hours > 6 && hours < 8 ? 0.5 : 0.01);
    return {
      time: new Date(Date.now() - hours * 3_600_000).toISOString(),
      agent: AGENTS[Math.floor(random() * AGENTS.length)]!,
      source,
      tool,
      outcome: fails ? 'error' : random() < 0.03 ? 'refused' : 'ok',
      durationMs: Math.round(usualMs * (0.5 + random() ** 3 * 3)),
    };
  });
  const rows = calls.map(
    (call, at) =>
      `('${workspace}', ${at + 1}, 'call', 'first-admin', 'key', '', '', '${Object.values(call).join("','")}')`,
  );
  await runSql(
    sluice,
    'audit',
    `INSERT INTO audit_records (workspace, seq, kind, person, "credentialId", "argumentsHash", link,
      time, agent, source, tool, outcome, "durationMs") VALUES ${rows.join()};
    INSERT INTO audit_heads VALUES ('${workspace}', ${count}, '', '')`,
  );
  return calls;
}
