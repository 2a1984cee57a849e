import { Button, ThemeIcon, VisuallyHidden } from '@mantine/core';
import { listAgents, type ListedSource } from '@sluice/contracts';
import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useCurrent } from '../../api/hooks.ts';
import { useIsAdmin } from '../../shell/workspace.ts';
import { Section } from '../../ui/page.tsx';
import { Row, Rows } from '../../ui/rows.tsx';
import { ADD_PATH } from '../kinds.ts';

/** Stays until there is a source and an agent to use it. */
export function FirstSteps({ sources }: { sources: ListedSource[] }): ReactNode {
  const isAdmin = useIsAdmin();
  const agents = useCurrent(listAgents, { limit: 1 });
  // The first start makes a library.
  const hasSource = sources.some(({ type }) => type !== 'library');
  const hasAgent = !!agents.data?.items.length;
  if (!agents.data || (hasAgent && (hasSource || !isAdmin))) return null;
  return (
    <Section title="First steps">
      <Rows>
        {isAdmin && (
          <Row
            title="Connect a first source"
            detail="An MCP server, a REST API or a folder. Or bring the servers that your client has already."
            end={<Step isDone={hasSource} isNext href={ADD_PATH} verb="Choose a source" />}
          />
        )}
        <Row
          title="Connect a client"
          detail="Give Claude, Cursor, VS Code, Codex or Gemini one address for all your sources."
          end={
            <Step
              isDone={hasAgent}
              isNext={hasSource || !isAdmin}
              href="/agents/set-up"
              verb="Set up a client"
            />
          }
        />
      </Rows>
    </Section>
  );
}

function Step({
  isDone,
  isNext,
  href,
  verb,
}: {
  isDone: boolean;
  isNext: boolean;
  href: string;
  verb: string;
}): ReactNode {
  return isDone ? (
    <ThemeIcon radius="xl" variant="light" color="green">
      <Check size={16} />
      <VisuallyHidden>Done</VisuallyHidden>
    </ThemeIcon>
  ) : (
    <Button component={Link} href={href} flex="none" variant={isNext ? 'filled' : 'default'}>
      {verb}
    </Button>
  );
}
