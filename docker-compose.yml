# Sluice with each service in its own container. It needs Compose 2.24 or later. See docs/deployment.md.
#
#   docker compose up                       on SQLite; it ends by printing the set-up link
#   docker compose --profile postgres up    on PostgreSQL, with two of every service
#   docker compose run --rm cli mcp list    any command of sluice
name: sluice

x-container: &container
  image: sluice:local
  pull_policy: never
  user: '10001:10001'
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

x-health: &health
  test: [CMD, curl, -fsS, 'http://127.0.0.1:7429/healthz']
  interval: 5s
  timeout: 5s
  start_period: 10m

x-environment: &environment
  NATS_URL: nats://nats:4222
  SLUICE_CREDENTIALS: /run/credentials
  SLUICE_HOME: /tmp/sluice

x-service: &service
  <<: *container
  restart: unless-stopped
  stop_grace_period: 30s
  healthcheck: *health
  # Limits and log levels. Every service reads this file, so put no secret in it.
  env_file: [{ path: settings.env, required: false }]

x-storing: &storing
  <<: *service
  environment: { <<: *environment, SLUICE_HOME: /var/lib/sluice }
  networks: [bus, database]
  depends_on: &servers
    nats: { condition: service_healthy }
    postgres: { condition: service_healthy, required: false }

x-admin: &admin
  <<: *container
  profiles: [admin]

services:
  # Makes the passwords on the first start, and the permissions of this release on every start.
  provision:
    <<: *container
    build: .
    command: [provision, /credentials]
    network_mode: none
    volumes: &all-credentials
      - vault-credentials:/credentials/vault
      - library-credentials:/credentials/library
      - auth-credentials:/credentials/auth
      - registry-credentials:/credentials/registry
      - connectors-credentials:/credentials/connectors
      - gateway-credentials:/credentials/gateway
      - nats-credentials:/credentials/nats
      - postgres-credentials:/credentials/postgres

  # It runs from Sluice's image, so that an upgrade restarts it with the new permissions.
  nats:
    <<: *container
    entrypoint: [nats-server]
    command: [--config, /run/credentials/nats.conf, --port, '4222']
    restart: unless-stopped
    networks: [bus]
    volumes: ['nats-credentials:/run/credentials:ro,nocopy']
    healthcheck:
      <<: *health
      test: [CMD, bash, -c, 'head -c 4 </dev/tcp/127.0.0.1/4222 | grep -q INFO']
    depends_on:
      provision: { condition: service_completed_successfully }

  # It makes the root key in its volume on the first start.
  vault: &vault
    <<: *storing
    command: [start, --json, --service, vault, --health-port, '7429']
    volumes: ['vault-credentials:/run/credentials:ro,nocopy', 'vault:/var/lib/sluice']

  library: &library
    <<: *storing
    command: [start, --json, --service, library, --health-port, '7429']
    volumes: ['library-credentials:/run/credentials:ro,nocopy', 'library:/var/lib/sluice']

  auth: &auth
    <<: *storing
    command: [start, --json, --service, auth, --health-port, '7429']
    networks: [bus, database, outside]
    volumes: ['auth-credentials:/run/credentials:ro,nocopy', 'auth:/var/lib/sluice']

  registry: &registry
    <<: *storing
    command: [start, --json, --service, registry, --health-port, '7429']
    volumes: ['registry-credentials:/run/credentials:ro,nocopy', 'registry:/var/lib/sluice']
    depends_on:
      <<: *servers
      vault: { condition: service_healthy }
      auth: { condition: service_healthy }
      connectors: { condition: service_healthy }

  # Local processes run as user 10002, who cannot read this container's NATS password.
  connectors: &connectors
    <<: *service
    entrypoint:
      - keep-capabilities
      - --inh-caps=+setuid,+setgid,+kill
      - --ambient-caps=+setuid,+setgid,+kill
      - sluice
    command: [start, --json, --service, connectors, --health-port, '7429']
    cap_add: [SETUID, SETGID, KILL]
    security_opt: []
    tmpfs: ['/tmp:exec']
    environment: { <<: *environment, SLUICE_LOCAL_USER: '10002:10002', HOME: /home/local }
    networks: [bus, outside]
    volumes: ['connectors-credentials:/run/credentials:ro,nocopy', 'local:/home/local']
    depends_on:
      nats: { condition: service_healthy }

  # It speaks plain HTTP, so it is published to this machine alone. For others, put an HTTPS proxy in front and name
  # that in SLUICE_PUBLIC_URL. The gateway refuses a public URL that is neither HTTPS nor loopback.
  gateway: &gateway
    <<: *service
    command: start --json --service gateway --host 0.0.0.0 --port 7420 --public-url ${SLUICE_PUBLIC_URL:-http://localhost:7420}
    ports: ['127.0.0.1:7420:7420']
    environment:
      <<: *environment
      SLUICE_TRUSTED_PROXIES: ${SLUICE_TRUSTED_PROXIES:-}
      SLUICE_METRICS_TOKEN: ${SLUICE_METRICS_TOKEN:-}
    networks: [bus, edge]
    volumes: ['gateway-credentials:/run/credentials:ro,nocopy']
    healthcheck: { <<: *health, test: [CMD, curl, -fsS, 'http://127.0.0.1:7420/readyz'] }
    depends_on:
      registry: { condition: service_healthy }
      library: { condition: service_healthy }

  # The command line, as the owner. It shares the gateway's loopback address, and auth's home for the owner's token.
  cli:
    <<: *container
    command: [setup]
    network_mode: service:gateway
    environment: { SLUICE_HOME: /var/lib/sluice, SLUICE_HOME_URL: 'http://127.0.0.1:7420' }
    volumes: ['auth:/var/lib/sluice']
    depends_on:
      gateway: { condition: service_healthy }

  # The profile "postgres". It leaves a database URL among each service's credentials, which holds from then on.

  provision-postgres:
    <<: *container
    profiles: [postgres]
    command: [provision, /credentials, --postgres, 'postgres:5432']
    network_mode: none
    volumes: *all-credentials
    depends_on:
      provision: { condition: service_completed_successfully }

  postgres:
    image: postgres:17-bookworm
    profiles: [postgres]
    user: '10001:10001'
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    restart: unless-stopped
    environment:
      POSTGRES_DB: sluice
      POSTGRES_PASSWORD_FILE: /docker-entrypoint-initdb.d/superuser.password
      PGDATA: /var/lib/postgresql/data/cluster
    networks: [database]
    volumes:
      - postgres-credentials:/docker-entrypoint-initdb.d:ro,nocopy
      - postgres:/var/lib/postgresql/data
    healthcheck: { <<: *health, test: [CMD, pg_isready, -h, 127.0.0.1, -p, '5432', -U, postgres] }
    depends_on:
      provision-postgres: { condition: service_completed_successfully }

  vault-2:
    <<: *vault
    profiles: [postgres]
    depends_on: { vault: { condition: service_healthy } }

  library-2:
    <<: *library
    profiles: [postgres]

  auth-2:
    <<: *auth
    profiles: [postgres]

  # Only the first registry keeps the source folders.
  registry-2:
    <<: *registry
    profiles: [postgres]
    environment: { <<: *environment, SLUICE_INSTANCE: second }
    volumes: ['registry-credentials:/run/credentials:ro,nocopy']

  connectors-2:
    <<: *connectors
    profiles: [postgres]

  gateway-2:
    <<: *gateway
    profiles: [postgres]
    command: start --json --service gateway --host 0.0.0.0 --port 7421 --public-url ${SLUICE_PUBLIC_URL:-http://localhost:7420}
    ports: ['127.0.0.1:7421:7421']
    healthcheck: { <<: *health, test: [CMD, curl, -fsS, 'http://127.0.0.1:7421/readyz'] }

  # For `backup` and `restore`, which need every service's data at once. They run only when they are named.

  sqlite-admin:
    <<: *admin
    network_mode: none
    environment:
      DATABASE_URL: sqlite:/homes
      SLUICE_HOME: /homes/registry
      SLUICE_ROOT_KEY_FILE: /homes/vault/root.key
      SLUICE_SET_ASIDE: /backups/set-aside
    volumes:
      - /homes
      - vault:/homes/vault
      - library:/homes/library
      - auth:/homes/auth
      - registry:/homes/registry
      - backups:/backups

  postgres-admin:
    <<: *admin
    networks: [database]
    environment:
      SLUICE_CREDENTIALS: /run/credentials
      SLUICE_HOME: /homes/registry
      SLUICE_ROOT_KEY_FILE: /homes/vault/root.key
      SLUICE_SET_ASIDE: /backups/set-aside
    volumes:
      - postgres-credentials:/run/credentials:ro,nocopy
      - vault:/homes/vault
      - registry:/homes/registry
      - backups:/backups
    depends_on:
      postgres: { condition: service_healthy, required: false }

networks:
  bus: { internal: true }
  database: { internal: true }
  edge:
  outside:

volumes:
  vault:
  library:
  auth:
  registry:
  local:
  postgres:
  backups:
  vault-credentials:
  library-credentials:
  auth-credentials:
  registry-credentials:
  connectors-credentials:
  gateway-credentials:
  nats-credentials:
  postgres-credentials:
