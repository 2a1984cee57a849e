import { Option } from 'commander';
import { timeoutMs } from '../input/values.ts';

export function toolTimeoutOption(): Option {
  return new Option('--tool-timeout <ms>', 'how long a call may take (default: 30000)').argParser(timeoutMs);
}

export function bearerEnvOption(): Option {
  return new Option('--bearer-env <variable>', 'send the token that this variable holds now');
}

export function privateHttpOption(): Option {
  return new Option('--allow-private-network-http', 'send credentials over HTTP to a private IPv4 address');
}

export function allowReadsOption(): Option {
  return new Option('--allow-reads', 'let the tools that look like reads run without asking');
}
