import { SERVICES, type ServiceName } from '@sluice/contracts';
import { type Command, InvalidArgumentError, Option } from 'commander';

export interface StartOptions {
  port: number;
  host: string;
  publicUrl?: string;
  split?: boolean;
  service?: ServiceName;
  healthPort?: number;
  json?: boolean;
}

export function addStartCommand(program: Command): void {
  program
    .command('start')
    .description('Run Sluice: every service in one process, unless told otherwise')
    .option('--port <port>', 'port to listen on; 0 picks a free one', parsePort, 7420)
    .option('--host <address>', 'address to listen on', '127.0.0.1')
    .option('--public-url <url>', 'address under which clients reach Sluice', parsePublicUrl)
    .option('--split', 'run each service in its own process, over a nats-server that Sluice starts')
    .addOption(
      new Option('--service <name>', 'run one service, on the NATS server in NATS_URL')
        .choices(SERVICES)
        .conflicts('split'),
    )
    .option(
      '--health-port <port>',
      'with --service, answer /healthz and /readyz there while NATS does',
      parsePort,
    )
    .action(async (_options: unknown, command: Command) => {
      const { serve } = await import('./serve.ts');
      await serve(command.optsWithGlobals<StartOptions>());
    });
}

function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a whole number from 0 to 65535.');
}

function parsePublicUrl(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw new InvalidArgumentError('Give an origin with no path, such as https://sluice.example.com.');
}
