#!/usr/bin/env bash
# Runs the README's quick start as it is written, with a home of its own.
set -euo pipefail
cd "$(dirname "$0")/.."

block() { awk -v wanted="$1" '/^```/ { fences++; next } fences == 2 * wanted - 1' README.md; }

scratch=$(mktemp -d)
unset SLUICE_URL SLUICE_TOKEN DATABASE_URL NATS_URL
export SLUICE_HOME="$scratch/home"
# In a process group of its own, since npm stands between this script and the server.
set -m
bash -c "$(block 1 | grep '^npm start')" >"$scratch/server.log" 2>&1 &
server=$!
set +m
trap 'kill -- "-$server" 2>/dev/null && wait "$server" || true; rm -rf "$scratch"' EXIT

deadline=$((SECONDS + 600))
until [[ -f $SLUICE_HOME/server.json ]]; do
  if ! kill -0 "$server" 2>/dev/null || ((SECONDS > deadline)); then cat "$scratch/server.log" && exit 1; fi
  sleep 0.2
done

bash -e -c "$(block 2)" >"$scratch/commands.log"
# A failed connection test does not fail `mcp add`, so the key that was printed has to reach the source.
key=$(grep -om 1 'sluice_key_[[:alnum:]_-]\{20,\}' "$scratch/commands.log")
SLUICE_TOKEN=$key npx sluice call files__list_allowed_directories | grep docs
echo 'README check passed.'
