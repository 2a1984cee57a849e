import { Button, Group } from '@mantine/core';
import type { SourceDetail } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { SuggestedReads } from '../review/suggested-reads.tsx';
import { counted } from '../text/wording.ts';
import { Notice } from '../ui/notice.tsx';

/** What follows a new source's first good test. */
export function Connected({
  title,
  source: { slug, toolCount },
}: {
  title: string;
  source: SourceDetail;
}): ReactNode {
  return (
    <>
      <Notice color="green" title={title}>
        {slug} offers {counted(toolCount, 'tool')}.
      </Notice>
      <SuggestedReads slug={slug} />
      <Group gap="xs">
        <Button variant="default" component={Link} href={`/sources/${slug}`}>
          Open {slug}
        </Button>
        <Button variant="default" component={Link} href="/sources">
          Go to Connected Tools
        </Button>
      </Group>
    </>
  );
}
