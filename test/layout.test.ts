import { dirname, join, normalize, sep } from 'node:path';
import { describe, expect, it } from 'vitest';
import { LANGUAGES } from '../src/language/languages.js';
import { groupBy } from '../src/platform/lists.js';
import { SETTING_NAMES } from '../src/settings/settings.js';
import { filesIn } from './support/files.js';

/** From the top down. */
const FOLDERS = [
  ['cli', 'embedded', 'http', 'mcp'],
  ['app', 'settings'],
  ['proxy'],
  ['eval', 'import', 'health', 'people', 'traces', 'relays', 'router', 'teams', 'remember'],
  ['consolidation', 'masking', 'tasks', 'facts', 'sessions', 'forget'],
  [
    'cases',
    'records',
    'understanding',
    'indexing',
    'webhooks',
    'audit',
    'auth',
    'telemetry',
    'vault',
    'policy',
    'detect',
  ],
  ['stores', 'models'],
  ['language', 'client', 'contract', 'chat', 'domain', 'platform'],
].flat();
const MOST_FILES = 20;

const paths = [...filesIn('src').keys()];
const sources = [...filesIn('src')]
  .filter(([path]) => path.endsWith('.ts'))
  .map(([path, bytes]) => {
    const code = bytes.toString();
    const imports = [...code.matchAll(/(?:from |import\()'(\.[^']+)\.js'/g)].map(([, target]) =>
      normalize(join(dirname(path), `${target}.ts`)),
    );
    return { path, code, imports };
  });
const folderOf = (path: string) => path.split(sep)[0].replace(/\.ts$/, '');
const rankOf = (path: string) => FOLDERS.indexOf(folderOf(path));

it('a folder imports only from those below it', () => {
  // services.ts holds one type and no code. It names parts of every layer, and every use case takes it.
  const isRanked = (path: string) => path !== 'services.ts';
  const upward = sources
    .filter(({ path }) => isRanked(path))
    .flatMap(({ path, imports }) =>
      imports
        .filter((target) => isRanked(target) && (rankOf(path) < 0 || rankOf(target) < rankOf(path)))
        .map((target) => `${path} imports ${target}`),
    );
  expect(upward).toEqual([]);
});

it('no files import each other in a circle, not even for a type', () => {
  const importsOf = new Map(sources.map(({ path, imports }) => [path, imports]));
  const [circles, visited] = [new Array<string>(), new Set<string>()];
  function visit(path: string, way: string[]) {
    if (way.includes(path)) circles.push([...way.slice(way.indexOf(path)), path].join(' > '));
    if (visited.has(path)) return;
    visited.add(path);
    for (const target of importsOf.get(path) ?? []) visit(target, [...way, path]);
  }
  for (const { path } of sources) visit(path, []);
  expect(circles).toEqual([]);
});

it(`no folder directly holds more than ${MOST_FILES} files`, () => {
  const crowded = [...groupBy(paths, dirname)].filter(([, files]) => files.length > MOST_FILES);
  expect(crowded.map(([folder]) => folder)).toEqual([]);
});

it('each folder of tests is named for a folder of the source, or is one of those that test the whole', () => {
  const folders = [...filesIn('test').keys()].filter((path) => path.includes(sep)).map(folderOf);
  expect(new Set(folders.filter((folder) => !FOLDERS.includes(folder)))).toEqual(
    new Set(['fixtures', 'outside', 'releases', 'services', 'support']),
  );
});

describe('a language is one folder', () => {
  const folders = [...LANGUAGES.map(({ code }) => code), 'world'].map((name) => join('language', name, sep));
  const isInLanguageFolder = (path: string) => folders.some((folder) => path.startsWith(folder));

  it('no other file holds a letter outside ASCII', () => {
    // The two ordinal indicators are signs, although Unicode counts them as letters.
    const word = /\p{L}*(?![\p{ASCII}ºª])\p{L}+/gu;
    const found = sources
      .filter(({ path }) => !isInLanguageFolder(path))
      .flatMap(({ path, code }) => (code.match(word) ?? []).map((match) => `${path} holds ${match}`));
    expect(found).toEqual([]);
  });

  it("only languages.ts imports from a language's folder", () => {
    const found = sources
      .filter(({ path }) => path !== join('language', 'languages.ts'))
      .flatMap(({ path, imports }) =>
        imports
          .filter((target) => isInLanguageFolder(target) && dirname(target) !== dirname(path))
          .map((target) => `${path} imports ${target}`),
      );
    expect(found).toEqual([]);
  });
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
