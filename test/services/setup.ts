import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import type { TestProject } from 'vitest/node';
import { isolatedAws } from './aws.js';

const MOTO = 'moto[server]==5.2.7';
const VENV = '.cache/moto-5.2.7';

declare module 'vitest' {
  interface ProvidedContext {
    motoUrl: string;
  }
}

/** Starts moto, which stands in for AWS KMS. */
export default async function setup(project: TestProject) {
  if (!existsSync(`${VENV}/installed`)) {
    execFileSync('python3', ['-m', 'venv', '--clear', VENV], { stdio: 'inherit' });
    execFileSync(`${VENV}/bin/pip`, ['install', '--quiet', '--disable-pip-version-check', MOTO], {
      stdio: 'inherit',
    });
    writeFileSync(`${VENV}/installed`, '');
  }
  const moto = spawn(`${VENV}/bin/python`, ['-m', 'moto.server', '--host', '127.0.0.1', '--port', '0'], {
    env: { PATH: process.env.PATH, ...isolatedAws },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(moto, 'exit');
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(moto.stderr).on('line', (line) => {
      const found = /Running on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
      if (found) resolve(found);
    });
    void exited.then(() => reject(new Error('moto did not start')));
  });
  project.provide('motoUrl', url);
  return async () => {
    moto.kill();
    await exited;
  };
}
