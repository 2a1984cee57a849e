import { ERRORS } from '@sluice/contracts';
import { table } from './markdown.ts';

export function errorReference(): string[] {
  const rows = Object.entries(ERRORS).map(([code, mapping]) => [
    `\`${code}\``,
    String(mapping.status),
    'jsonRpc' in mapping ? String(mapping.jsonRpc) : '',
    mapping.title,
  ]);
  return [
    '# Error codes',
    '[REST and errors](../api.md#errors) shows their forms. A tool call answers a code that has no JSON-RPC error with an `isError` result.',
    table(['Code', 'HTTP', 'JSON-RPC', 'Meaning'], rows),
  ];
}
