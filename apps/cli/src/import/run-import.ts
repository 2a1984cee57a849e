import { importSource, LIMITS, safeLine, type SluiceClient, SluiceError, traitsOf } from '@sluice/contracts';
import { planImport, type Planned, previewOf, type Skipped, skippedFor } from '@sluice/source-format';
import type { Command } from 'commander';
import { print, warn } from '../output/print.ts';
import { connect } from '../server/connection.ts';
import { describeImport, type Imported } from './describe-import.ts';

export async function runImport(command: Command, path: string, isDryRun: boolean): Promise<void> {
  const { variable, value } = LIMITS.sourceFileBytes;
  const { sources, skipped, warnings } = await planImport(path, Number(process.env[variable]) || value);
  if (sources.length === 0 && skipped.length > 0) {
    throw new SluiceError(
      'invalid_input',
      ['Nothing can be imported.', ...skipped.map(describeSkipped)].join('\n'),
    );
  }
  const { client, isLocal = true } = isDryRun ? {} : await connect(command);
  if (!isLocal && sources.some(({ stored }) => !traitsOf(stored).remote)) {
    warnings.push(
      "Commands and folders have this machine's paths. Check at review that the server has them too.",
    );
  }
  const imported: Imported[] = [];
  for (const source of sources) {
    try {
      imported.push(client ? await save(client, source) : found(source));
    } catch (error) {
      skipped.push(skippedFor(source.slug, error));
    }
  }
  for (const line of [...warnings.map(safeLine), ...skipped.map(describeSkipped)]) warn(line);
  print(command, imported, () => describeImport(path, imported, skipped.length, isDryRun));
}

function found(planned: Planned): Imported {
  const { slug, enabled, stored, rules = {}, missingSecrets } = planned;
  return {
    slug,
    type: stored.type,
    enabled,
    connectionStatus: 'untested',
    outcome: 'found',
    review: 'trust',
    missingSecrets,
    ...previewOf(planned),
    rules,
  };
}

async function save(client: SluiceClient, planned: Planned): Promise<Imported> {
  const { slug, config, enabled, rules, guide, icon } = planned;
  const { added, source } = await client.call(importSource, { slug, config, enabled, rules, guide, icon });
  return {
    ...found(planned),
    enabled: source.enabled,
    connectionStatus: source.connectionStatus,
    outcome: added ? 'added' : 'present',
    review: source.review,
    missingSecrets: added ? planned.missingSecrets : source.missingSecrets,
  };
}

function describeSkipped({ name, reason }: Skipped): string {
  return safeLine(`Skipped "${name.slice(0, 200)}". ${reason}`);
}
