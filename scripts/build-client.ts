/** Makes dist/memveil-client/, a package with the client alone and no dependencies. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { build } from 'esbuild';
import { licenceOf } from './licences.js';

const FOLDER = 'dist/memveil-client';
const ZOD = 'node_modules/zod';

function write(file: string, text: string): void {
  mkdirSync(dirname(join(FOLDER, file)), { recursive: true });
  writeFileSync(join(FOLDER, file), text);
}

/** The client's types are inferred from zod schemas, so the declarations of zod that they use come along. */
const copied = new Set<string>();
function copyTypes(file: string): void {
  if (copied.has(file)) return;
  copied.add(file);
  const placeOf = (source: string): string => source.replace(/^(?:dist|node_modules)/, 'types');
  const text = readFileSync(file, 'utf8').replace(
    /(?<=from |import\()['"](zod[^'"]*|\.[^'"]*)['"]/g,
    (quoted, name: string) => {
      const isZod = name.startsWith('zod');
      const target = isZod ? `node_modules/${name}/index.js` : posix.join(posix.dirname(file), name);
      copyTypes(target.replace(/\.js$/, '.d.ts'));
      return isZod ? `'./${posix.relative(posix.dirname(placeOf(file)), placeOf(target))}'` : quoted;
    },
  );
  write(placeOf(file), text);
}

await build({
  entryPoints: { index: 'src/client/index.ts', 'ai-sdk': 'src/client/ai-sdk/index.ts' },
  outdir: FOLDER,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'neutral',
  external: ['ai'],
  logLevel: 'warning',
});
copyTypes('dist/client/index.d.ts');
copyTypes('dist/client/ai-sdk/index.d.ts');
write('types/zod/LICENSE', licenceOf(ZOD));

const { version, engines, peerDependencies, peerDependenciesMeta } = JSON.parse(
  readFileSync('package.json', 'utf8'),
) as Record<string, unknown>;
const manifest = {
  name: 'memveil-client',
  version,
  description: 'The client of a memveil server. It is the same as memveil/client and memveil/ai-sdk.',
  type: 'module',
  engines,
  exports: {
    '.': { types: './types/client/index.d.ts', default: './index.js' },
    './ai-sdk': { types: './types/client/ai-sdk/index.d.ts', default: './ai-sdk.js' },
  },
  peerDependencies,
  peerDependenciesMeta,
};
write('package.json', `${JSON.stringify(manifest, null, 2)}\n`);
