import { defaultRoleOf, safeLine, type Terms } from '@sluice/contracts';
import type { Command } from 'commander';
import {
  type GrantFlags,
  grantsFrom,
  pathOption,
  roleOption,
  sourceOption,
  toolOption,
} from '../access/grant-options.ts';
import { localTime } from '../output/style.ts';

export interface TermFlags extends GrantFlags {
  admin?: boolean;
}

export function withTermOptions(command: Command): Command {
  return command
    .option('--admin', 'as an admin, not a member')
    .addOption(
      roleOption('the most that they and their agents may do (default: explorer; operator for an admin)'),
    )
    .addOption(sourceOption())
    .addOption(toolOption())
    .addOption(pathOption());
}

export function termsOf({ admin, role, ...scope }: TermFlags): Terms {
  const joinsAs = admin ? 'admin' : 'member';
  return { role: joinsAs, grants: grantsFrom({ ...scope, role: role ?? defaultRoleOf(joinsAs) }) };
}

export function describeLink({ link, expiresAt }: { link: string; expiresAt: string }): string[] {
  return [
    '',
    `  ${safeLine(link)}`,
    '',
    `It works once, until ${localTime(expiresAt)}: in a browser, or with: sluice login LINK`,
  ];
}
