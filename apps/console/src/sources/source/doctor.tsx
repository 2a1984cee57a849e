import { Button, Paper } from '@mantine/core';
import {
  describeNote,
  type FileNote,
  type ListedSource,
  type SourceDetail,
  testSource,
} from '@sluice/contracts';
import type { ReactNode } from 'react';
import { useAction } from '../../api/hooks.ts';
import { ExactBlock } from '../../text/exact.tsx';
import { When } from '../../text/when.tsx';
import { GivenFacts } from '../../ui/given-facts.tsx';
import { Section } from '../../ui/page.tsx';
import { Fact } from '../../ui/rows.tsx';
import { Failure, Loaded } from '../../ui/states.tsx';
import { Status } from '../status.tsx';
import { useDetail } from './use-following.ts';

export function Doctor({ source }: { source: ListedSource }): ReactNode {
  const { slug, enabled, review, look } = source;
  const test = useAction(testSource);
  const testNow = (
    <Button
      variant="default"
      disabled={!enabled || review === 'trust'}
      loading={test.isPending}
      onClick={() => test.mutate({ slug })}
    >
      Test now
    </Button>
  );
  return (
    <Loaded query={useDetail(source)}>
      {(detail) => (
        <>
          <Section title="Connection" aside={testNow}>
            <Failure error={test.error} />
            <div aria-live="polite">
              <Findings source={detail} />
            </div>
          </Section>
          {look?.isProcess && (
            <Section
              title="Recent error output"
              lead="The end of its stderr at its last test or failure, with secrets masked."
            >
              <Paper p="xs">
                <ExactBlock>{detail.stderrTail || 'It wrote nothing.'}</ExactBlock>
              </Paper>
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}

function Findings({ source }: { source: SourceDetail }): ReactNode {
  const { observedAt, server, skipped, missingSecrets, folder } = source;
  const lines = (notes: FileNote[] = []): string => notes.map(describeNote).join('\n');
  const facts = {
    Server: server && `${server.name} ${server.version}`,
    Protocol: server?.protocolVersion,
    'Missing secrets': missingSecrets.join(', '),
    'Left out as malformed': skipped.map(({ name, reason }) => `${name}: ${reason}`).join('\n'),
    'Its files':
      folder &&
      `${folder.path}${folder.isRemoved ? ' was removed. Switch the source on to have it written again.' : ''}`,
    'Not in effect': lines(folder?.faults),
    Warnings: lines(folder?.warnings),
  };
  return (
    <GivenFacts layout="wide" facts={facts}>
      <Fact name="Status">
        <Status source={source} />
      </Fact>
      <Fact name="Last observed">{observedAt ? <When time={observedAt} /> : 'Never'}</Fact>
    </GivenFacts>
  );
}
