#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { MemveilError, SetupError } from '../platform/errors.js';
import { EXIT } from './output.js';
import { createProgram } from './program.js';

// On a machine with memory to spare, V8 would let garbage grow to several times the live heap before it collects.
setFlagsFromString('--heap-growing-percent=20');

try {
  await createProgram().parseAsync();
} catch (error) {
  if (!(error instanceof SetupError || error instanceof MemveilError)) throw error;
  console.error(`memveil: ${error.message}`);
  process.exitCode = EXIT.failed;
}
