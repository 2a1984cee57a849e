import { statSync } from 'node:fs';
import type { Diagnosis, LocalMcp } from '@sluice/contracts';

export const NOT_READING: Diagnosis = {
  cause: 'timeout',
  summary: "The source's process is not reading its input.",
  detail: 'The process has left so many calls unread that Sluice sends it no more.',
  nextStep: 'If it is stuck, disable and enable the source to restart it.',
};

export function diagnoseSpawn(code: string | undefined, { command, cwd }: LocalMcp): Diagnosis {
  const diagnosis = (why: string, detail: string, nextStep: string): Diagnosis => ({
    cause: 'spawn',
    summary: `The source's process could not be started${why}.`,
    detail,
    nextStep,
  });

  if (cwd && !isFolder(cwd)) {
    return diagnosis(
      ': its working folder is missing',
      `The working folder ${cwd} does not exist.`,
      'Create it, or give the source another one.',
    );
  }
  if (code === 'ENOENT') {
    const nextStep = /\s/.test(command)
      ? 'No shell runs the command: give the program and each argument separately, without quotes around the whole.'
      : "Install it, or give its full path: Sluice's PATH may differ from your shell's.";
    return diagnosis(': its command was not found', `Command not found: ${command}`, nextStep);
  }
  if (code === 'EACCES') {
    return diagnosis(
      ': permission was denied',
      `Permission denied: ${command} is not executable.`,
      'Make it executable with chmod +x, or name its interpreter first.',
    );
  }
  return diagnosis(
    '',
    `Starting ${command} failed with ${code ?? 'an unknown error'}.`,
    "Check the command, and this machine's free memory and process limits.",
  );
}

export function diagnoseExit(code: number | null, signal: string | null, { command }: LocalMcp): Diagnosis {
  const how = signal
    ? `was killed by ${signal}`
    : code === null
      ? 'closed its output'
      : `exited with code ${code}`;
  return {
    cause: 'exit',
    summary: `The source's process ${how}.`,
    detail: `${command} ${how}.`,
    nextStep:
      'Read the end of its stderr, or run the command yourself. Sluice starts it again on the next call.',
  };
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
