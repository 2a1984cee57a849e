import {
  ApprovalSpan,
  approveCall,
  coveredBy,
  denyCall,
  listApprovals,
  listStandingApprovals,
  safeLine,
  showApproval,
  withdrawApproval,
} from '@sluice/contracts';
import { type Command, Option } from 'commander';
import { print, printList } from '../output/print.ts';
import { done, localTime } from '../output/style.ts';
import { connect } from '../server/connection.ts';
import { describeApproval, previewArguments, SPANS } from './describe-approval.ts';

export function addApprovalCommands(program: Command): void {
  const group = program.command('approval').description('decide the calls that wait for a person');
  const about = (name: string, description: string): Command =>
    group.command(name).description(description).argument('<id>', "the approval's id");
  group.command('list').description('list the calls that wait for a decision').action(list);
  about('show', 'show a call with its exact arguments').action(show);
  about('approve', 'allow a call')
    .addOption(
      new Option(
        '--for <span>',
        "hour and always allow that agent the tool, or an API's method and path, with any arguments",
      )
        .choices(ApprovalSpan.options)
        .default('once'),
    )
    .action(approve);
  about('deny', 'refuse a call').option('--reason <text>', 'the agent reads it').action(deny);
  group.command('standing').description('list what is allowed for an hour or always').action(standing);
  about('withdraw', 'end a standing approval, or take back an unused one').action(withdraw);
}

async function list(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  printList(command, await client.all(listApprovals, {}), 'No call waits for a decision.', {
    id: (approval) => approval.id,
    agent: (approval) => approval.agent,
    tool: (approval) => approval.tool,
    asked: (approval) => localTime(approval.createdAt),
    arguments: previewArguments,
  });
}

async function show(id: string, _flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const approval = await client.call(showApproval, { id });
  const nextStep = ['', `To decide, run: sluice approval approve|deny ${id}`];
  print(command, approval, () => [
    ...describeApproval(approval),
    ...(approval.status === 'pending' ? nextStep : []),
  ]);
}

async function approve(id: string, flags: { for: ApprovalSpan }, command: Command): Promise<void> {
  const { client } = await connect(command);
  const approval = await client.call(approveCall, { id, for: flags.for });
  const how = flags.for === 'once' ? 'with these arguments' : 'with any arguments';
  print(command, approval, () => [
    done(safeLine(`${approval.agent} may call ${coveredBy(approval)} ${SPANS[flags.for]}, ${how}.`)),
    flags.for === 'once'
      ? `  ${previewArguments(approval)}`
      : `To end that, run: sluice approval withdraw ${id}`,
  ]);
}

async function deny(id: string, { reason }: { reason?: string }, command: Command): Promise<void> {
  const { client } = await connect(command);
  const approval = await client.call(denyCall, { id, reason });
  print(command, approval, () => done(safeLine(`Denied the call of ${approval.tool} by ${approval.agent}.`)));
}

async function standing(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  printList(command, await client.all(listStandingApprovals, {}), 'No standing approvals.', {
    id: (approval) => approval.id,
    agent: (approval) => approval.agent,
    tool: (approval) => coveredBy(approval),
    by: (approval) => approval.decidedBy,
    expires: ({ expiresAt }) => (expiresAt ? localTime(expiresAt) : 'never'),
  });
}

async function withdraw(id: string, _flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const approval = await client.call(withdrawApproval, { id });
  print(command, approval, () =>
    done(safeLine(`Withdrew the approval of ${coveredBy(approval)} for ${approval.agent}.`)),
  );
}
