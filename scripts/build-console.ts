/** Bundles the console into dist/console/, with the licences of what it holds. */
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

await build({
  entryPoints: [
    { in: 'console/main.tsx', out: 'app' },
    { in: 'console/style.css', out: 'app' },
  ],
  outdir: 'dist/console',
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'es2022',
  logLevel: 'warning',
});
for (const name of ['index.html', 'welcome.html', 'icon.svg'])
  copyFileSync(`console/${name}`, `dist/console/${name}`);

const licences = ['preact/LICENSE', 'jose/LICENSE.md'].map(
  (file) => `${file}\n\n${readFileSync(`node_modules/${file}`, 'utf8')}`,
);
writeFileSync('dist/console/LICENSES.txt', licences.join('\n'));
