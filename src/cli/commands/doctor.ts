import type { Command } from 'commander';
import { readSettings } from '../../settings/settings.js';
import { checkUp, type Checkup } from '../checkup.js';
import { EXIT, print, subcommand, type OutputOptions } from '../output.js';

export function doctorCommand(program: Command): void {
  subcommand(
    program,
    'doctor',
    'check the stores, the master key and the models, and say how to fix each fault',
    'memveil doctor',
  ).action(async (options: OutputOptions) => {
    const checkup = await checkUp(readSettings(process.env));
    print(options, checkup, describe(checkup));
    if (!checkup.healthy) process.exitCode = EXIT.failed;
  });
}

function describe({ parts, warnings }: Checkup): string {
  const lines = parts.flatMap(({ name, state, using, fix }) => [
    `${name.padEnd(12)}${state.padEnd(10)}${using}`,
    ...(fix === null ? [] : [`${''.padEnd(22)}${fix}`]),
  ]);
  return [...lines, ...warnings.map((warning) => `Warning: ${warning}`)].join('\n');
}
