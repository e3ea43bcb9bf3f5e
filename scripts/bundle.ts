/**
 * Replaces each program and export in dist/ with a bundle. A package in `dependencies` stays outside, and any other
 * is compiled in. So users do not install the parts that memveil never runs, and a process starts from a few files.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { licencesIn } from './licences.js';

const { dependencies, peerDependencies, files } = JSON.parse(readFileSync('package.json', 'utf8')) as {
  dependencies: object;
  peerDependencies: object;
  files: string[];
};

const { metafile } = await build({
  entryPoints: files
    .filter((file) => /^dist.*\.js$/.test(file))
    .map((file) => file.replace(/^dist(.*)js$/, 'src$1ts')),
  outdir: 'dist',
  outbase: 'src',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: Object.keys({ ...dependencies, ...peerDependencies }),
  metafile: true,
  logLevel: 'warning',
});
writeFileSync('dist/LICENSES.txt', licencesIn(metafile));

// Packages written as CommonJS call `require`. The client shares that chunk, so nothing here may need Node until it is called.
const REQUIRE =
  "const require = (id) => process.getBuiltinModule('module').createRequire(import.meta.url)(id);";
for (const file of Object.keys(metafile.outputs)) {
  const code = readFileSync(file, 'utf8');
  if (code.includes('var __require =')) writeFileSync(file, `${REQUIRE}\n${code}`);
}
