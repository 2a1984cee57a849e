import { Button, Checkbox, Text } from '@mantine/core';
import { allowReads, showPermissions } from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { useAction, useSnapshot } from '../api/hooks.ts';
import { Exact } from '../text/exact.tsx';
import { counted } from '../text/wording.ts';
import { Notice } from '../ui/notice.tsx';
import { Section } from '../ui/page.tsx';
import { Panel } from '../ui/panel.tsx';
import { useShortened } from '../ui/shortened.tsx';
import { Failure, Loaded } from '../ui/states.tsx';
import classes from '../ui/ui.module.css';

export function SuggestedReads({ slug, otherwise }: { slug: string; otherwise?: ReactNode }): ReactNode {
  const permissions = useSnapshot(showPermissions, { slug });
  return (
    <Loaded query={permissions}>
      {({ suggestedReads }) =>
        suggestedReads.length > 0 ? <ReadsChoice slug={slug} suggested={suggestedReads} /> : otherwise
      }
    </Loaded>
  );
}

export function ReadsChoice({ slug, suggested }: { slug: string; suggested: string[] }): ReactNode {
  const allow = useAction(allowReads);
  const [tools, setTools] = useState(suggested);
  const [shown, showAll] = useShortened(suggested);
  if (allow.isSuccess) {
    return (
      <Notice color="green" title={`${counted(allow.data.allowedReads.length, 'read')} allowed`}>
        Agents call them without asking.
      </Notice>
    );
  }
  return (
    <Section
      title="Suggested reads"
      lead="By their names and labels, these tools only read. Allow them, and agents need not ask each time."
    >
      <Panel>
        <Checkbox.Group aria-label="Tools" value={tools} onChange={setTools}>
          <div className={classes.choices}>
            {shown.map((name) => (
              <Checkbox
                key={name}
                value={name}
                label={
                  <Text span inherit ff="monospace">
                    <Exact>{name}</Exact>
                  </Text>
                }
              />
            ))}
          </div>
        </Checkbox.Group>
        {showAll}
        <Failure error={allow.error} />
        <Button
          w="fit-content"
          disabled={tools.length === 0}
          loading={allow.isPending}
          onClick={() => allow.mutate({ slug, tools })}
        >
          Allow {counted(tools.length, 'read')}
        </Button>
      </Panel>
    </Section>
  );
}
