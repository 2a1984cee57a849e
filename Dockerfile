# One image for every service, for NATS and for the command line. See docs/deployment.md.

# The full image has the compiler that the SQLite driver may need.
FROM node:22-bookworm AS build
WORKDIR /opt/sluice
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts && JOBS=max npm rebuild better-sqlite3
COPY . .
RUN npm run build && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
# keep-capabilities lets connectors start and stop processes as the user "local". Only "sluice" may run it, and it
# works only in a container that was given those capabilities.
# A new volume takes its owner from the folder that it is mounted on.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates curl libcap2-bin nats-server \
  && rm -rf /var/lib/apt/lists/* \
  && useradd --uid 10001 --user-group --no-create-home --home-dir /tmp sluice \
  && useradd --uid 10002 --user-group --create-home local \
  && chmod 755 /home/local \
  && install -m 750 -g sluice /usr/bin/setpriv /usr/local/sbin/keep-capabilities \
  && setcap cap_setuid,cap_setgid,cap_kill=ep /usr/local/sbin/keep-capabilities \
  && install -d -m 700 -o sluice -g sluice /var/lib/sluice /backups /homes \
    /homes/vault /homes/library /homes/auth /homes/registry \
    /credentials/vault /credentials/library /credentials/auth /credentials/registry \
    /credentials/connectors /credentials/gateway /credentials/nats /credentials/postgres
COPY --from=build /opt/sluice/package.json /opt/sluice/
COPY --from=build /opt/sluice/node_modules /opt/sluice/node_modules
COPY --from=build /opt/sluice/dist /opt/sluice/dist
RUN chmod +x /opt/sluice/dist/sluice.js && ln -s /opt/sluice/dist/sluice.js /usr/local/bin/sluice

USER 10001:10001
ENV SLUICE_HOME=/var/lib/sluice
ENTRYPOINT ["sluice"]
CMD ["--help"]
