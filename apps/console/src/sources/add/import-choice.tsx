import { Alert, Badge, Button, Checkbox, Group, Stack } from '@mantine/core';
import {
  type FoundSource,
  importClientConfig,
  type OutputOf,
  type SourceConfig,
  traitsOf,
} from '@sluice/contracts';
import { CircleAlert, FileSearch } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { join } from 'shlex';
import { useAction } from '../../api/hooks.ts';
import { Exact } from '../../text/exact.tsx';
import { counted } from '../../text/wording.ts';
import { Notice } from '../../ui/notice.tsx';
import { Row, Rows } from '../../ui/rows.tsx';
import { Empty, Failure } from '../../ui/states.tsx';
import { kindOfConfig, KINDS } from '../kinds.ts';

type Findings = OutputOf<typeof importClientConfig>;

interface ImportChoiceProps {
  request: { text: string; file?: string };
  found: Findings;
  onBack: () => void;
}

export function ImportChoice({ request, found, onBack }: ImportChoiceProps): ReactNode {
  const save = useAction(importClientConfig);
  const [chosen, setChosen] = useState(
    found.sources.filter(({ outcome }) => outcome === 'found').map(({ slug }) => slug),
  );
  if (save.data) return <Imported {...save.data} />;
  const choice = ({ slug, outcome }: FoundSource): ReactNode => (
    <Checkbox
      aria-label={`Import ${slug}`}
      autoFocus={slug === chosen[0]}
      disabled={outcome === 'present'}
      checked={chosen.includes(slug)}
      onChange={({ currentTarget }) =>
        setChosen(currentTarget.checked ? [...chosen, slug] : chosen.filter((other) => other !== slug))
      }
    />
  );
  return (
    <Stack>
      {found.sources.length === 0 ? (
        <Empty icon={FileSearch} title="Nothing to import">
          This config has no server that Sluice can use.
        </Empty>
      ) : (
        <Rows>
          {found.sources.map((source) => (
            <Row
              key={source.slug}
              start={choice(source)}
              {...rowOf(source)}
              end={source.outcome === 'present' && <Badge color="gray">Here already</Badge>}
            />
          ))}
        </Rows>
      )}
      <LeftOut {...found} />
      <Failure error={save.error} />
      <Group gap="xs">
        <Button
          disabled={chosen.length === 0}
          loading={save.isPending}
          onClick={() => save.mutate({ ...request, only: chosen })}
        >
          Import {counted(chosen.length, 'source')}
        </Button>
        <Button variant="default" onClick={onBack}>
          Back
        </Button>
      </Group>
    </Stack>
  );
}

function Imported(findings: Findings): ReactNode {
  return (
    <>
      <Notice color="green" title={`${counted(findings.sources.length, 'source')} imported`}>
        Nothing runs or connects until you trust it. Review each to see what it would do, and to test it.
      </Notice>
      <Rows>
        {findings.sources.map((source) => (
          <Row
            key={source.slug}
            href={`/review/${source.slug}`}
            {...rowOf(source)}
            end={<Badge color="yellow">Review</Badge>}
          />
        ))}
      </Rows>
      <LeftOut {...findings} />
    </>
  );
}

function rowOf({ slug, config, enabled, missingSecrets, notes }: FoundSource): Parameters<typeof Row>[0] {
  const sentences = [
    `${KINDS[kindOfConfig(config)].label}${enabled ? '' : ', switched off'}.`,
    ...(missingSecrets.length > 0 ? [`You will be asked for ${missingSecrets.join(', ')}.`] : []),
    ...notes,
  ];
  return {
    title: slug,
    detail: <Exact>{sentences.join(' ')}</Exact>,
    preview: <Exact>{placeOf(config)}</Exact>,
  };
}

function placeOf(config: SourceConfig): string {
  if (config.type === 'mcp' && config.mcp.transport === 'stdio')
    return join([config.mcp.command, ...config.mcp.args]);
  const { remote, destination } = traitsOf(config);
  return remote?.url ?? destination;
}

function LeftOut({ skipped, warnings }: Findings): ReactNode {
  const lines = [
    ...skipped.map(({ name, reason }) => `Skipped "${name.slice(0, 200)}". ${reason}`),
    ...warnings,
  ];
  return (
    lines.length > 0 && (
      <Alert color="yellow" icon={<CircleAlert />}>
        <Exact>{lines.join('\n')}</Exact>
      </Alert>
    )
  );
}
