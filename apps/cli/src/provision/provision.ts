import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { natsUsers } from '@sluice/bus';
import { hasDatabase, SERVICES, SluiceError } from '@sluice/contracts';
import { DATABASE_URL_FILE, NATS_PASSWORD_FILE, newSecret, replaceFile } from '@sluice/runtime';

const NATS_CONFIG = `# Yours to edit. Only users.conf is written again.
authorization {
  include users.conf
}
# Until it is dropped, a replica whose machine has gone down keeps getting its share of the requests.
ping_interval: "5s"
ping_max: 3
# tls {
#   cert_file: "/etc/nats/server.pem"
#   key_file: "/etc/nats/server.key"
# }
`;

interface Provisioned {
  natsConfig: string;
  postgresScript?: string;
}

/** Fills a subfolder for each service and server, which holds only what that one may know. */
export function provision(folder: string, postgresHost?: string): Provisioned {
  try {
    return {
      natsConfig: provisionNats(folder),
      postgresScript: postgresHost && provisionPostgres(folder, postgresHost),
    };
  } catch (error) {
    throw new SluiceError('invalid_setting', `The credentials were not written: ${(error as Error).message}`);
  }
}

function provisionNats(folder: string): string {
  const users = natsUsers((service) => keep(join(folder, service, NATS_PASSWORD_FILE), newSecret()));
  write(join(folder, 'nats', 'users.conf'), `users: ${JSON.stringify(users, null, 2)}`);
  const config = join(folder, 'nats', 'nats.conf');
  keep(config, NATS_CONFIG);
  return config;
}

/** Each role owns the tables that it makes, and may neither read nor change another's. */
function provisionPostgres(folder: string, host: string): string {
  const urlOf = (role: string, password: string): string => `postgres://${role}:${password}@${host}/sluice`;
  const superuser = keep(join(folder, 'postgres', 'superuser.password'), newSecret());
  keep(join(folder, 'postgres', DATABASE_URL_FILE), urlOf('postgres', encodeURIComponent(superuser)));
  const statements = SERVICES.filter(hasDatabase).flatMap((service) => {
    const role = `sluice_${service}`;
    const url = keep(join(folder, service, DATABASE_URL_FILE), urlOf(role, newSecret()));
    const password = decodeURIComponent(new URL(url).password).replaceAll("'", "''");
    return [`CREATE ROLE ${role} LOGIN PASSWORD '${password}';`, `GRANT CREATE ON SCHEMA public TO ${role};`];
  });
  const script = join(folder, 'postgres', 'roles.sql');
  write(script, statements.join('\n'));
  return script;
}

/** Writes `text` unless the file is there, and gives what it then holds. */
function keep(file: string, text: string): string {
  if (!existsSync(file)) write(file, text);
  const kept = readFileSync(file, 'utf8').trim();
  if (!kept) throw new Error(`${file} is empty. Restore it, or delete it to get a new one.`);
  return kept;
}

function write(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  replaceFile(file, `${text.trim()}\n`);
}
