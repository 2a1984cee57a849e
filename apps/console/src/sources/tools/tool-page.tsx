import { Button, Group, Paper, Text } from '@mantine/core';
import {
  exactPattern,
  type ListedSource,
  setPermissions,
  showPermissions,
  showSourceTool,
  type SourceTool,
  stringifyJson,
  type ToolRuleKey,
} from '@sluice/contracts';
import type { ReactNode } from 'react';
import { useSteps } from '../../api/hooks.ts';
import { useIsAdmin } from '../../shell/workspace.ts';
import { Exact, ExactBlock } from '../../text/exact.tsx';
import { Page } from '../../ui/page.tsx';
import { Fact, Facts } from '../../ui/rows.tsx';
import { Failure, Loaded } from '../../ui/states.tsx';
import { More } from '../form/field.tsx';
import { useFollowing } from '../source/use-following.ts';
import { ClassBadge, meaningOf, ruleOf } from './tool-class.tsx';
import { TryForm } from './try-form.tsx';

export function ToolPage({ source, name }: { source: ListedSource; name: string }): ReactNode {
  const { slug } = source;
  const isAdmin = useIsAdmin();
  return (
    <Page title={name} back={{ href: `/sources/${slug}`, label: source.name }}>
      <Loaded query={useFollowing(source, showSourceTool, { slug, name })}>
        {({ definition, ...tool }) => (
          <>
            <Facts layout="wide">
              {typeof definition.description === 'string' && (
                <Fact name="Description">
                  <Exact>{definition.description}</Exact>
                </Fact>
              )}
              <Fact name="Class">
                <ClassBadge tool={tool} /> {meaningOf(tool)}
              </Fact>
              <Fact name="Why">
                <Exact>{ruleOf(tool)}</Exact>
                {isAdmin && tool.blockedBy === null && <QuickRules source={source} tool={tool} />}
              </Fact>
            </Facts>
            {tool.verdict === 'hide' ? (
              <Text size="sm" c="dimmed">
                It cannot be tried while it is blocked, or while its source is off or waits for trust.
              </Text>
            ) : (
              <TryForm tool={tool} schema={definition.inputSchema} />
            )}
            <More label="Its whole definition">
              <Paper p="xs">
                <ExactBlock>{stringifyJson(definition, 2)}</ExactBlock>
              </Paper>
            </More>
          </>
        )}
      </Loaded>
    </Page>
  );
}

function QuickRules({ source: { slug, type }, tool }: { source: ListedSource; tool: SourceTool }): ReactNode {
  const add = useSteps(async (client, key: ToolRuleKey) => {
    const { rules, version } = await client.call(showPermissions, { slug });
    const list = [...(rules[key] ?? []), exactPattern(tool.ownName)];
    return client.call(setPermissions, { slug, rules: { ...rules, [key]: list }, ifVersion: version });
  });
  const button = (key: ToolRuleKey, label: string): ReactNode => (
    <Button
      size="xs"
      variant="default"
      loading={add.isPending && add.variables === key}
      onClick={() => add.mutate(key)}
    >
      {label}
    </Button>
  );
  return (
    <Group gap="xs" mt="xs">
      {type === 'mcp' &&
        (tool.class === 'action' || tool.class === 'edit') &&
        button('allowedMcpPatterns', 'Allow without asking')}
      {button('blockedTools', 'Block it')}
      <Failure error={add.error} />
    </Group>
  );
}
