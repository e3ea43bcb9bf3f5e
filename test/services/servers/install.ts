/** Finds or installs the programs that the tests start. What is installed goes into .cache/, once. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const besideThis = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

function run(command: string, ...args: string[]): void {
  execFileSync(command, args, { stdio: ['ignore', 2, 2] });
}

/** A folder that `install` has filled for this very recipe. */
function installed(name: string, recipe: string, install: (folder: string) => void): string {
  const folder = resolve('.cache', name);
  const [mark, hash] = [join(folder, 'installed'), createHash('sha256').update(recipe).digest('hex')];
  if (existsSync(mark) && readFileSync(mark, 'utf8') === hash) return folder;
  console.error(`Installing ${name} into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  install(folder);
  writeFileSync(mark, hash);
  return folder;
}

/** A program that the machine has, or else conda-forge's. */
export function program(name: string, condaPackage: string): string {
  const debian = '/usr/lib/postgresql';
  const versions = existsSync(debian)
    ? readdirSync(debian).map((version) => join(debian, version, 'bin'))
    : [];
  const folders = [...versions.toSorted().toReversed(), ...(process.env['PATH'] ?? '').split(delimiter)];
  return folders.map((folder) => join(folder, name)).find(existsSync) ?? fromConda(name, condaPackage);
}

export function fromConda(name: string, condaPackage: string): string {
  const folder = installed(condaPackage.replace('=', '-'), condaPackage, (prefix) =>
    run(
      'micromamba',
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      prefix,
      '--channel',
      'conda-forge',
      condaPackage,
    ),
  );
  return join(folder, 'bin', name);
}

/** A Python that has the packages in requirements.txt. */
export function python(): string {
  const requirements = besideThis('requirements.txt');
  const folder = installed('python', readFileSync(requirements, 'utf8'), (venv) => {
    run('python3', '-m', 'venv', venv);
    run(join(venv, 'bin', 'pip'), 'install', '--quiet', '--disable-pip-version-check', '-r', requirements);
  });
  return join(folder, 'bin', 'python');
}

/** The folder of Neo4j's jars. */
export function neo4jJars(): string {
  const pom = besideThis('neo4j.pom.xml');
  return installed('neo4j', readFileSync(pom, 'utf8'), (folder) =>
    run(
      'mvn',
      '--quiet',
      '--batch-mode',
      '--file',
      pom,
      'dependency:copy-dependencies',
      '-DincludeScope=runtime',
      `-DoutputDirectory=${folder}`,
    ),
  );
}

export function chromium(): string {
  return fromDebian(process.env['CHROMIUM_PATH'] ?? '/usr/bin/chromium', 'chromium', 'fonts-dejavu-core');
}

export function fromDebian(path: string, ...packages: string[]): string {
  if (existsSync(path)) return path;
  const asRoot = process.getuid?.() === 0 ? [] : ['sudo'];
  for (const step of [['update'], ['install', '--yes', '--no-install-recommends', ...packages]])
    run('env', ...asRoot, 'env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-qq', ...step);
  return path;
}
