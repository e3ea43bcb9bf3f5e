import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { python } from '../services/servers/install.js';
import { ROOT_KEY } from '../support/client.js';
import { temporaryFolder } from '../support/files.js';
import { fillLayers } from '../support/layers.js';
import { startServer } from '../support/process.js';
import { everyRoute, makeAdminThings } from '../support/routes.js';

const CHECKS =
  'not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance';

/** Left to itself it would name nothing that exists, and meet only refusals. Most of its requests are aimed at real records. */
const HOOKS = `
import json, os, random, schemathesis

ROWS = json.loads(os.environ["ROWS"])
choose = random.Random(1)

@schemathesis.hook
def before_call(context, case, kwargs):
    rows = [row for row in ROWS if row["route"] == case.operation.label]
    if not rows or choose.random() < 0.3:
        return
    row = choose.choice(rows)
    if "id" in row:
        case.path_parameters = {"id": row["id"]}
    if case.method == "POST":
        target = case.body
    else:
        target = case.query = case.query or {}
    if isinstance(target, dict):
        (case.headers or {}).pop("Memveil-User", None)
        for name in ("userId", "team"):
            target.pop(name, None)
            if name in row.get("input", {}):
                target[name] = row["input"][name]
`;

it('schemathesis finds no 5xx, and no reply outside its schema', async () => {
  const folder = temporaryFolder();
  const server = await startServer({ MEMVEIL_DATA_DIR: join(folder, 'data'), MEMVEIL_RATE_LIMIT: '0' });
  const rows = everyRoute(await fillLayers(server), await makeAdminThings(server, 'anna'));
  writeFileSync(join(folder, 'hooks.py'), HOOKS);

  // What removes records goes last, so that the rest meet them.
  for (const removals of ['--exclude-name-regex', '--include-name-regex']) {
    const options = {
      checks: CHECKS,
      phases: 'coverage,fuzzing',
      'max-examples': process.env.FUZZ_EXAMPLES ?? 25,
      seed: process.env.FUZZ_SEED ?? 1,
      'suppress-health-check': 'all',
    };
    const args = [
      'run',
      `${server.url}/openapi.json`,
      '--header',
      `Authorization: Bearer ${ROOT_KEY}`,
      '--no-color',
      removals,
      '^DELETE|^POST /(erasures|deletions)',
    ];
    const env = {
      PATH: process.env.PATH,
      PYTHONPATH: folder,
      SCHEMATHESIS_HOOKS: 'hooks',
      ROWS: JSON.stringify(rows),
    };
    const outcome = await promisify(execFile)(
      join(dirname(python()), 'schemathesis'),
      [...args, ...Object.entries(options).map(([name, value]) => `--${name}=${value}`)],
      { cwd: folder, env, maxBuffer: 1e8 },
    ).catch((error) => error);
    if (process.env.FUZZ_EXAMPLES) console.log(outcome.stdout);
    expect([outcome.code, /\d{3,} passed/.test(outcome.stdout)], outcome.stdout).toEqual([undefined, true]);
  }
  expect(server.output.stderr).not.toContain('a request failed');
});
