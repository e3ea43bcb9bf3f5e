import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';

const BENCHMARKS: Record<
  string,
  { argument?: string; load: () => Promise<{ run(path: string, parts: string[]): Promise<void> }> }
> = {
  pii: { argument: 'folder of pii-*.jsonl files', load: () => import('./pii.js') },
  routing: { argument: 'folder with routing-en.jsonl', load: () => import('./routing.js') },
  recall: { argument: "folder of recall sets, or LoCoMo's JSON file", load: () => import('./recall.js') },
  facts: { load: () => import('./facts.js') },
  speed: { argument: "LoCoMo's JSON file", load: () => import('./speed.js') },
  teams: { argument: "LoCoMo's JSON file", load: () => import('./teams.js') },
  proxy: { argument: "LoCoMo's JSON file", load: () => import('./proxy.js') },
  import: { argument: "LoCoMo's JSON file", load: () => import('./import.js') },
  stalls: { load: () => import('./stalls.js') },
  people: { load: () => import('./people.js') },
  forget: { load: () => import('./forget.js') },
};

const [name = '', path, ...parts] = process.argv.slice(2);
const benchmark = BENCHMARKS[name];
if (!benchmark || (benchmark.argument !== undefined && path === undefined)) {
  console.error('Usage:');
  for (const [known, { argument }] of Object.entries(BENCHMARKS))
    console.error(`  npm run bench -- ${known}${argument === undefined ? '' : ` <${argument}>`}`);
  process.exit(2);
}

console.log(`${cpus()[0]?.model}, ${availableParallelism()} cores, Node ${process.version}\n`);
// npm runs a script in the package's folder; the path is meant from where the command was typed.
await (await benchmark.load()).run(resolve(process.env['INIT_CWD'] ?? '.', path ?? ''), parts);
