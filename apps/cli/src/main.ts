#!/usr/bin/env node
// First, since bundling does not keep the order in which Nest's own files load it.
import 'reflect-metadata';
import { reportFailure } from './output/failure.ts';
import { createProgram } from './program.ts';

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') reportFailure(error, false);
  process.exit();
});

try {
  await createProgram().parseAsync();
} catch (error) {
  // Parsing may have failed before it reached --json. What follows -- belongs to another program.
  reportFailure(error, process.argv.find((word) => word === '--json' || word === '--') === '--json');
}
