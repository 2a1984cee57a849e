import { mkdirSync, writeFileSync } from 'node:fs';
import { commandReference } from './commands.ts';
import { errorReference } from './errors.ts';
import { variableReference } from './variables.ts';

const PAGES = { commands: commandReference, errors: errorReference, variables: variableReference };

mkdirSync('docs/reference', { recursive: true });
for (const [name, partsOf] of Object.entries(PAGES)) {
  const parts = ['<!-- Written from the code by `npm run docs`. -->', ...partsOf()];
  writeFileSync(`docs/reference/${name}.md`, `${parts.join('\n\n')}\n`);
}
