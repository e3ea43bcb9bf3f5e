/** Bundles the console into dist/console/, with the licences of what it holds. */
import { copyFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { licencesIn } from './licences.js';

const { metafile } = await build({
  entryPoints: [
    { in: 'console/main.tsx', out: 'app' },
    { in: 'console/style.css', out: 'app' },
  ],
  outdir: 'dist/console',
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  metafile: true,
  logLevel: 'warning',
});
for (const name of ['index.html', 'welcome.html', 'icon.svg'])
  copyFileSync(`console/${name}`, `dist/console/${name}`);

writeFileSync('dist/console/LICENSES.txt', licencesIn(metafile));
