import { readdirSync, readFileSync } from 'node:fs';
import { type LimitName, LIMITS } from '@sluice/contracts';
import { table } from './markdown.ts';
import { type Meanings, OF_COMMANDS, OF_LIMITS, OF_THE_SERVER } from './meanings.ts';

const MIB = 1024 * 1024;
const READ_VARIABLE = /(?<=\benv\.|isOff\(')(?:SLUICE|NATS|DATABASE|OTEL)_\w+/g;

export function variableReference(): string[] {
  const unexplained = [
    ...variablesRead().filter((name) => !(name in OF_THE_SERVER || name in OF_COMMANDS)),
    ...Object.keys(LIMITS).filter((name) => !(name in OF_LIMITS)),
  ];
  if (unexplained.length > 0) throw new Error(`Say in meanings.ts what these do: ${unexplained.join(', ')}`);

  const limits = Object.entries(LIMITS).map(([name, { variable, value }]) => [
    `\`${variable}\``,
    variable.endsWith('_BYTES') ? `${value / MIB} MiB` : value.toLocaleString('en'),
    OF_LIMITS[name as LimitName],
  ]);
  return [
    '# Variables',
    '## The server',
    tableOf(OF_THE_SERVER),
    '## Limits',
    'Give each as a whole number, sizes in bytes.',
    table(['Variable', 'Default', 'Limits'], limits),
    '## Commands',
    tableOf(OF_COMMANDS),
  ];
}

function tableOf(meanings: Meanings): string {
  const rows = Object.entries(meanings).map(([name, cells]) => [`\`${name}\``, ...cells]);
  return table(['Variable', 'Default', 'Meaning'], rows);
}

function variablesRead(): string[] {
  const files = ['apps', 'libs'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => /^[\w-]+\/src\/.*(?<!\.test)\.ts$/.test(path))
      .map((path) => `${folder}/${path}`),
  );
  return files.flatMap((file) => readFileSync(file, 'utf8').match(READ_VARIABLE) ?? []);
}
