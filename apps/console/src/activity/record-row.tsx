import { Badge } from '@mantine/core';
import type { AuditRecord } from '@sluice/contracts';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Exact } from '../text/exact.tsx';
import { figure } from '../text/wording.ts';
import { GivenFacts } from '../ui/given-facts.tsx';
import classes from './record-row.module.css';
import { duration, OUTCOMES, recordTime } from './wording.ts';

export function RecordRow(record: AuditRecord): ReactNode {
  const { time, agent, person, source, tool, endpoint, target, outcome, durationMs } = record;
  const [isOpen, setOpen] = useState(false);
  const about = endpoint ?? target;
  return (
    <li>
      <details className={classes.record} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary className="mantine-focus-auto">
          <time dateTime={time}>{recordTime(time)}</time>
          <span className={classes.who}>
            <Exact>{agent ?? person}</Exact>{' '}
            {agent !== null && (
              <small>
                (<Exact>{person}</Exact>)
              </small>
            )}
          </span>
          <span className={classes.what}>
            {source !== null && (
              <small>
                <Exact>{source}</Exact> /{' '}
              </small>
            )}
            <Exact>{tool}</Exact>{' '}
            {about !== null && (
              <small>
                <Exact>{about}</Exact>
              </small>
            )}
          </span>
          <span className={classes.took}>{durationMs !== null && duration(durationMs)}</span>
          <Badge color={OUTCOMES[outcome].color} className={classes.outcome}>
            {OUTCOMES[outcome].label}
          </Badge>
          <ChevronRight size={16} />
        </summary>
        {isOpen && <Details {...record} />}
      </details>
    </li>
  );
}

function Details(record: AuditRecord): ReactNode {
  const facts = {
    Outcome: OUTCOMES[record.outcome].meaning,
    'Error code': record.code,
    Time: record.time,
    Took: record.durationMs === null ? null : `${figure(record.durationMs)} ms`,
    Agent: record.agent,
    [record.agent === null ? 'Person' : "Agent's owner"]: record.person,
    Credential: record.credentialId,
    Source: record.source,
    [{ call: 'Tool', prompt: 'Prompt', resource: 'Resource', operation: 'Operation' }[record.kind]]:
      record.tool,
    Endpoint: record.endpoint,
    About: record.target,
    'Hash of the arguments': record.argumentsHash,
    'Record number': String(record.seq),
  };
  return <GivenFacts layout="wide" facts={facts} />;
}
