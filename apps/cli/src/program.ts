import { VERSION } from '@sluice/runtime';
import { Command } from 'commander';
import { addAgentCommands } from './access/agent.commands.ts';
import { addClientCommands } from './access/client.commands.ts';
import { addKeyCommands } from './access/key.commands.ts';
import { addWorkspaceCommands } from './access/workspace.commands.ts';
import { addApprovalCommands } from './approvals/approval.commands.ts';
import { addWebhookCommands } from './approvals/webhook.commands.ts';
import { addAuditCommands } from './audit/audit.commands.ts';
import { addBackupCommands } from './backup/backup.commands.ts';
import { addConnectCommand } from './connect/connect.command.ts';
import { addImportCommand } from './import/import.command.ts';
import { slug } from './input/values.ts';
import { addLibraryCommands } from './libraries/library.commands.ts';
import { addInvitationCommands } from './people/invitation.commands.ts';
import { addLoginCommands } from './people/login.commands.ts';
import { addPersonCommands } from './people/person.commands.ts';
import { addSetupCommand } from './people/setup.command.ts';
import { addSsoCommands } from './people/sso.commands.ts';
import { addExplainCommand } from './permissions/explain.command.ts';
import { addPermissionCommands } from './permissions/permission.commands.ts';
import { addProvisionCommand } from './provision/provision.command.ts';
import { addApiCommands } from './sources/api.commands.ts';
import { addFolderCommands } from './sources/folder.commands.ts';
import { addMcpCommands } from './sources/mcp.commands.ts';
import { addSourceCommands } from './sources/source.commands.ts';
import { addStartCommand } from './start/start.command.ts';
import { addToolCommands } from './tools/tool.commands.ts';
import { addVaultCommands } from './vault/vault.commands.ts';

const FIRST_STEPS = `
First steps:
  sluice start
  sluice mcp add memory -- npx -y @modelcontextprotocol/server-memory
  sluice key create my-agent
  sluice connect claude-code`;

export function createProgram(): Command {
  const program = new Command('sluice')
    .description("A self-hosted gateway between a team's AI agents and its sources.")
    .version(VERSION, '-V, --version', 'print the version')
    .option('--json', 'print JSON, and errors as JSON on stderr')
    .option('--workspace <slug>', 'act in this workspace instead of "default"', slug)
    .option('--password-env <variable>', 'read your password from this variable when it is needed')
    .configureHelp({ showGlobalOptions: true })
    .addHelpText('after', FIRST_STEPS)
    // Usage errors are thrown, so that they are reported like any other.
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  addStartCommand(program);
  addSetupCommand(program);
  addProvisionCommand(program);
  addMcpCommands(program);
  addApiCommands(program);
  addFolderCommands(program);
  addLibraryCommands(program);
  addSourceCommands(program);
  addImportCommand(program);
  addKeyCommands(program);
  addClientCommands(program);
  addAgentCommands(program);
  addWorkspaceCommands(program);
  addPersonCommands(program);
  addInvitationCommands(program);
  addLoginCommands(program);
  addSsoCommands(program);
  addToolCommands(program);
  addApprovalCommands(program);
  addWebhookCommands(program);
  addPermissionCommands(program);
  addExplainCommand(program);
  addAuditCommands(program);
  addConnectCommand(program);
  addVaultCommands(program);
  addBackupCommands(program);
  pointToHelp(program, 'sluice');
  return program;
}

function pointToHelp(command: Command, path: string): void {
  command.exitOverride((error) => {
    error.message += `\nSee: ${path} --help`;
    throw error;
  });
  for (const subcommand of command.commands) pointToHelp(subcommand, `${path} ${subcommand.name()}`);
}
