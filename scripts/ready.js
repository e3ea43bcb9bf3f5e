// Installs and builds whatever is missing or stale, so that `npm start` and `npm test` work on a fresh clone.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';

const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

/** Runs `step` unless `stampFile` shows that it has already run on these very inputs. */
function whenChanged(inputs, stampFile, step) {
  const hash = createHash('sha256');
  for (const file of inputs) hash.update(file).update(readFileSync(file));
  const stamp = hash.digest('hex');
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;
  step();
  writeFileSync(stampFile, stamp);
}

// As `prepare` it runs inside an install, which is how a git URL comes to be built.
if (!process.argv.includes('--no-install')) {
  whenChanged(['package-lock.json'], 'node_modules/.installed', () => {
    console.error('Installing dependencies. Where SQLite has to be compiled, this takes about two minutes.');
    run('npm install --include=dev --no-save --no-audit --no-fund');
  });
}

const sources = ['src', 'console', 'scripts']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
  .filter((path) => statSync(path).isFile())
  .toSorted();

whenChanged([...sources, 'tsconfig.json', 'package.json', 'package-lock.json'], 'dist/.built', () => {
  rmSync('dist', { recursive: true, force: true });
  run('npm exec --no -- tsc');
  for (const step of ['build-lexicon', 'build-console', 'build-client', 'bundle'])
    run(`node --import tsx scripts/${step}.ts`);
  cpSync('src/models/trained', 'dist/models/trained', { recursive: true });
  chmodSync('dist/cli/main.js', 0o755);
});
