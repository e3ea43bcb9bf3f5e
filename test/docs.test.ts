/** The code in the README and docs/ is run, compiled, or parsed by what would read it. */
import { execFile, execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { Command } from 'commander';
import { expect, it, onTestFinished } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { createProgram } from '../src/cli/program.js';
import { StateFactsRequest } from '../src/contract/facts.js';
import { RememberRequest } from '../src/contract/memories.js';
import { RecallRequest } from '../src/contract/recall.js';
import { DecisionRequest } from '../src/contract/traces.js';
import { readDialogues } from '../src/eval/read.js';
import { readPolicies } from '../src/settings/policy-file.js';
import { ROOT_KEY } from './support/client.js';
import { filesIn, fileWith, temporaryFolder } from './support/files.js';
import { startServer } from './support/process.js';

const run = promisify(execFile);
const pages = new Map(
  [
    'README.md',
    'CONTRIBUTING.md',
    'training/README.md',
    ...[...filesIn('docs').keys()].filter((name) => name.endsWith('.md')).map((name) => join('docs', name)),
  ].map((path) => [path, readFileSync(path, 'utf8')]),
);
const blocks = [...pages].flatMap(([page, text]) =>
  [...text.matchAll(/^```(\w*)\n([^]*?)^```$/gm)].map(([, language, code]) => ({ page, language, code })),
);
const blocksOf = (wanted: string) => blocks.filter(({ language }) => language === wanted);

/** What the command line itself says against these words, without running the command. */
function faultOf(line: string): string | undefined {
  const program = createProgram();
  for (const command of withDescendants(program)) {
    command.exitOverride().configureOutput({ writeErr() {}, writeOut() {} });
    if (command.commands.length === 0) command.action(() => {});
  }
  try {
    program.parse(line.replace(/\s(?:#|>|\|).*/, '').match(/"[^"]*"|'[^']*'|\S+/g) ?? [], { from: 'user' });
    return undefined;
  } catch (error) {
    return `${line}: ${(error as Error).message}`;
  }
}

const withDescendants = (command: Command): Command[] => [
  command,
  ...command.commands.flatMap(withDescendants),
];

it('every block is in a language that is checked here, or is a diagram', () => {
  expect(
    blocks.filter(({ language }) => !['', 'ts', 'sh', 'json', 'jsonl', 'csv', 'yaml'].includes(language)),
  ).toEqual([]);
});

it('the TypeScript compiles against the package as it is built', async () => {
  mkdirSync('.cache', { recursive: true });
  const folder = mkdtempSync(join('.cache', 'docs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  blocksOf('ts').forEach(({ page, code }, i) =>
    writeFileSync(join(folder, `${i}-${page.replace(/\W/g, '-')}.ts`), code),
  );
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'nodenext',
    target: 'es2023',
    types: ['node'],
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  const { stdout } = await run('node_modules/.bin/tsc', ['-p', folder]).catch(
    (error: { stdout: string }) => error,
  );
  expect([stdout, blocksOf('ts').length > 3]).toEqual(['', true]);
});

it("the README's calls run against a server", async () => {
  const { url } = await startServer({ MEMVEIL_DATA_DIR: temporaryFolder() });
  const env = { PATH: process.env.PATH, MEMVEIL_URL: url, MEMVEIL_API_KEY: ROOT_KEY };
  const [shell, program] = ['curl', 'memveil/client'].map(
    (mark) => blocks.find(({ page, code }) => page === 'README.md' && code.includes(mark)).code,
  );
  const script = shell.replace(/^export .*/, '').replace('http://127.0.0.1:7700', url);
  expect((await run('bash', ['-c', script], { env })).stdout).toMatch(
    /\[EMAIL_1\].*"context":"<memory>.*"keyDestroyed":true/,
  );
  expect((await run(process.execPath, ['--input-type=module', '-e', program], { env })).stdout).toContain(
    'lives_in: "Lyon"',
  );
});

it('the shell parses, and each command and script in it exists, with those flags', () => {
  const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const { code } of blocksOf('sh')) execFileSync('bash', ['-n'], { input: code });
  const lines = blocksOf('sh').flatMap(({ code }) =>
    [...code.matchAll(/(?:^|exec memveil )(?:memveil|node dist\/cli\/main\.js) (.*)/gm)].map(
      ([, line]) => line,
    ),
  );
  const named = [...[...pages.values()].join().matchAll(/npm run ([\w:]+)/g)].map(([, name]) => name);
  expect([
    lines.flatMap((line) => faultOf(line) ?? []),
    named.filter((name) => !(name in scripts)),
    faultOf('erase --no-such-flag'),
  ]).toEqual([[], [], expect.any(String)]);
});

it('every command has --json, and in its help an example that parses', () => {
  for (const command of withDescendants(createProgram()).filter(({ commands }) => commands.length === 0)) {
    let help = '';
    command.configureOutput({ writeOut: (text) => void (help += text) }).outputHelp();
    const example = /\nExample:\n.*?memveil (.*)/.exec(help)?.[1] ?? 'no example';
    expect([example, help.includes('--json'), faultOf(example)]).toEqual([
      expect.stringContaining(command.name()),
      true,
      undefined,
    ]);
  }
});

it('the JSON is a request, a data set or the settings of an MCP host', () => {
  for (const { page, code } of blocksOf('json')) {
    const value = JSON.parse(code);
    if (value.mcpServers) expect(faultOf(value.mcpServers.memveil.args.join(' '))).toBeUndefined();
    else if (page.endsWith('eval.md')) expect(readDialogues(fileWith(JSON.stringify(value)))).toHaveLength(1);
    else
      expect([
        code,
        [RememberRequest, StateFactsRequest, RecallRequest, DecisionRequest].some(
          (schema) => schema.safeParse(value).success,
        ),
      ]).toEqual([code, true]);
  }
});

it('the YAML parses, and a policy is read', () => {
  for (const { code } of blocksOf('yaml')) {
    const { all, tenants } = parseYaml(code);
    if (all ?? tenants) expect(() => readPolicies(fileWith(code))).not.toThrow();
  }
});

it('every link leads to a file, and to a heading in it', () => {
  const anchorsOf = (path: string) =>
    [...readFileSync(path, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...pages].flatMap(([page, text]) =>
    [...text.matchAll(/\]\((?!https?:|mailto:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const path = file === '' ? page : join(dirname(page), file);
      return existsSync(path) && (anchor === undefined || anchorsOf(path).includes(anchor))
        ? []
        : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

it('every example that accepts JWTs requires their user claim', () => {
  const examples = blocks.filter(({ code }) => code.includes('MEMVEIL_JWT_ISSUER'));
  expect(examples).not.toEqual([]);
  expect(examples.filter(({ code }) => !code.includes('MEMVEIL_JWT_REQUIRE_USER=1'))).toEqual([]);
});
