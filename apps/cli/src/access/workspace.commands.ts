import { createWorkspace, listWorkspaces, setDefaultProfile } from '@sluice/contracts';
import type { Command } from 'commander';
import { profileName } from '../input/profile.ts';
import { slug as parseSlug } from '../input/values.ts';
import { print, printList } from '../output/print.ts';
import { done } from '../output/style.ts';
import { connect } from '../server/connection.ts';

export function addWorkspaceCommands(program: Command): void {
  const group = program.command('workspace').description('keep sets of sources and agents apart');
  group
    .command('add')
    .description('make a workspace, with you as its admin')
    .argument('<name>', "the workspace's slug", parseSlug)
    .action(add);
  group.command('list').description('list the workspaces that you belong to').action(list);
  group
    .command('default-profile')
    .description('choose the profile of every command and key that names none')
    .argument('<name>', 'such as Work', profileName)
    .action(setProfile);
}

async function add(slug: string, _flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const workspace = await client.call(createWorkspace, { slug });
  print(command, workspace, () => done(`Added ${slug}. Use it by giving any command: --workspace ${slug}`));
}

async function setProfile(profile: string, _flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const set = await client.call(setDefaultProfile, { profile });
  print(command, set, () => done(`The default profile is now ${profile}.`));
}

async function list(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const workspaces = await client.all(listWorkspaces, {});
  printList(command, workspaces, 'You belong to no workspace.', {
    workspace: (workspace) => workspace.slug,
    role: (workspace) => workspace.role,
  });
}
