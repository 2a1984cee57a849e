import { acceptChanges, showReview, SluiceError, trustSource } from '@sluice/contracts';
import type { Command } from 'commander';
import { print, wantsJson } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';
import { noteOnRules } from '../permissions/source-reports.ts';
import { connect } from '../server/connection.ts';
import { addNamed } from './add-named.ts';
import { describeChanges, describeTrust } from './describe-review.ts';
import { printSaved } from './print-saved.ts';
import { gatherSecrets, secretEnvOption, type SecretFlags } from './secrets.command.ts';
import { allowReadsOption } from './source-options.ts';

interface DecisionFlags {
  digest?: string;
  yes?: boolean;
}

interface TrustFlags extends SecretFlags {
  grant: boolean;
  allowReads?: boolean;
}

export function addReviewCommands(group: Command): void {
  withDecisionFlags(
    addNamed(group, 'trust', 'review a proposed source, enter its secrets and let it run', trust),
  )
    .addOption(secretEnvOption())
    .addOption(allowReadsOption())
    .option('--no-grant', 'do not give its proposer the grants that the review lists');
  addNamed(group, 'changes', "show how a source's tools, prompts and instructions have changed", showChanges);
  withDecisionFlags(addNamed(group, 'accept', "review a source's changes and let agents see them", accept));
}

function withDecisionFlags(command: Command): Command {
  return command
    .option('--digest <digest>', 'do not ask, if this is still the digest of the review')
    .option('-y, --yes', 'do not ask, whatever the review shows');
}

async function trust(command: Command, slug: string): Promise<void> {
  const flags = command.opts<TrustFlags>();
  const { client } = await connect(command);
  const { trust: review } = await client.call(showReview, { slug });
  if (!review) throw new SluiceError('nothing_to_review', `"${slug}" is trusted already.`);
  const shown = { ...review, grants: flags.grant ? review.grants : [] };
  // In a script, naming the source is the admin's consent, as naming an approval is.
  if (!process.stdin.isTTY) command.setOptionValue('yes', true);
  const digest = await decide(command, slug, shown, describeTrust(slug, shown), `Trust ${slug}?`);

  const unset = review.secrets.filter(({ isSet }) => !isSet).map(({ name }) => name);
  const secrets = await gatherSecrets(unset, flags);
  const request = { slug, digest, secrets, grantProposer: flags.grant, allowReads: flags.allowReads };
  const source = await withProgress(`Testing ${slug}`, client.call(trustSource, request));
  printSaved(command, 'Trusted', source, await noteOnRules(client, source));
}

async function showChanges(command: Command, slug: string): Promise<void> {
  const { client } = await connect(command);
  const { changes } = await client.call(showReview, { slug });
  print(command, { slug, digest: null, since: null, changes: [], ...changes }, () =>
    changes
      ? [
          ...describeChanges(slug, changes),
          `Accept them with: sluice source accept ${slug} --digest ${changes.digest}`,
        ]
      : `${slug} has no changes that wait.`,
  );
}

async function accept(command: Command, slug: string): Promise<void> {
  const { client } = await connect(command);
  const { changes: review } = await client.call(showReview, { slug });
  if (!review) throw new SluiceError('nothing_to_review', `"${slug}" has no changes that wait.`);
  const digest = await decide(command, slug, review, describeChanges(slug, review), 'Accept these changes?');
  const source = await client.call(acceptChanges, { slug, digest });
  printSaved(command, 'Accepted the changes of', source, await noteOnRules(client, source));
}

/** Shows a review and returns the digest that the person agrees to. */
async function decide(
  command: Command,
  slug: string,
  review: { digest: string },
  lines: string[],
  question: string,
): Promise<string> {
  const { digest, yes } = command.opts<DecisionFlags>();
  if (digest !== undefined) return digest;
  const asks = !yes && process.stdin.isTTY;
  // A question must have its subject on the screen, even if the output goes elsewhere.
  if (asks || !wantsJson(command)) (asks ? process.stderr : process.stdout).write(`${lines.join('\n')}\n\n`);
  if (yes) return review.digest;
  if (!asks) {
    const again = `sluice source ${command.name()} ${slug} --digest ${review.digest}`;
    throw new SluiceError('invalid_input', `There is no terminal to ask on. To agree, run: ${again}`, {
      review,
    });
  }
  const { confirm } = await import('@clack/prompts');
  if ((await confirm({ message: question, initialValue: false, output: process.stderr })) === true)
    return review.digest;
  throw new SluiceError(
    'cancelled',
    `Nothing was changed. To reject ${slug} for good, run: sluice source remove ${slug}`,
  );
}
