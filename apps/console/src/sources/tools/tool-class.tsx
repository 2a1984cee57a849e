import { Badge } from '@mantine/core';
import { NOT_IN_ONLY_TOOLS, type SourceTool, type ToolClass } from '@sluice/contracts';
import type { ReactNode } from 'react';

const CLASSES: Record<ToolClass, { color: string; meaning: string }> = {
  read: { color: 'green', meaning: 'It runs for every role.' },
  allowed: { color: 'blue', meaning: 'It runs without asking, but is hidden from readers.' },
  edit: { color: 'yellow', meaning: 'It runs for editors and operators. An explorer asks first.' },
  action: { color: 'gray', meaning: 'It runs for operators. Explorers and editors ask first.' },
};

export function ClassBadge({ tool }: { tool: SourceTool }): ReactNode {
  if (tool.blockedBy !== null) return <Badge color="red">blocked</Badge>;
  return <Badge color={tool.class ? CLASSES[tool.class].color : 'gray'}>{tool.class ?? 'by request'}</Badge>;
}

export function meaningOf(tool: SourceTool): string {
  if (tool.blockedBy !== null) return 'Nobody sees or calls it.';
  return tool.class
    ? CLASSES[tool.class].meaning
    : 'GET and HEAD are reads. Other methods are actions, unless a rule allows them.';
}

export function ruleOf({ blockedBy, class: toolClass, classRule }: SourceTool): string {
  if (blockedBy === NOT_IN_ONLY_TOOLS) return 'It is not among the only tools on offer.';
  if (blockedBy !== null) return `The rule "${blockedBy}" blocks it.`;
  return toolClass ? classRule : 'Each call is classed by its method and path.';
}
