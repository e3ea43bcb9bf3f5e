import { dirname, join, normalize, sep } from 'node:path';
import { expect, it } from 'vitest';
import { SETTING_NAMES } from '../src/settings/settings.js';
import { filesIn } from './support/files.js';

const LAYERS = [
  'cli',
  'embedded',
  'app',
  'settings policy-file log',
  'http',
  'mcp',
  'eval import telemetry',
  'router',
  'memory',
  'forget',
  'audit auth',
  'vault',
  'stores',
  'models',
  'language',
  'client',
  'contract',
  'domain',
];
const sources = [...filesIn('src')].map(([path, bytes]) => ({ path, code: bytes.toString() }));
const layerOf = (path: string) =>
  LAYERS.findIndex((layer) => layer.split(' ').includes(path.split(sep)[0].replace(/\.[jt]s$/, '')));

it('a folder imports only from those below it', () => {
  const upward = sources.flatMap(({ path, code }) =>
    [...code.matchAll(/from '(\.[^']+)'/g)]
      .map(([, target]) => normalize(join(dirname(path), target)))
      .filter((target) => layerOf(path) < 0 || layerOf(target) < layerOf(path))
      .map((target) => `${path} imports ${target}`),
  );
  expect(upward).toEqual([]);
});

it('only the vault and the stores make branded values', () => {
  const casting = sources.filter(({ code }) =>
    /\bas (MaskedText|Sealed|Blind|Turned|WrappedKey|SpaceId)\b/.test(code),
  );
  expect(new Set(casting.map(({ path }) => path.split(sep)[0]))).toEqual(new Set(['vault', 'stores']));
});

it('every setting is documented', () => {
  const page = filesIn('docs').get('settings.md').toString();
  expect(SETTING_NAMES.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});
