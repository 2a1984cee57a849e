import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { describeNeeding, findProgram } from '@sluice/testing';
import { projectFile, type Variables } from '../program.ts';

const COMPOSE = findProgram('docker-compose');

export const describeWithCompose = describeNeeding(
  COMPOSE,
  'docker-compose 2.24 or later on PATH, but no Docker engine. Install it: brew install docker-compose',
);

/** The parts of a service that are read here, as Compose resolves them. */
export interface Container {
  entrypoint: string[] | null;
  command: string[] | null;
  environment?: Variables;
  volumes?: { source?: string; target: string }[];
  healthcheck?: { test: string[] };
  depends_on?: Record<string, unknown>;
}

export async function readContainers(profiles: string[]): Promise<Record<string, Container>> {
  const flags = ['--env-file', '/dev/null', '--file', projectFile('docker-compose.yml')];
  const { stdout } = await promisify(execFile)(
    COMPOSE!,
    [...flags, ...profiles.flatMap((name) => ['--profile', name]), 'config', '--format', 'json'],
    { env: { PATH: process.env.PATH } },
  );
  return (JSON.parse(stdout) as { services: Record<string, Container> }).services;
}
