import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import type { Span } from '../../src/domain/pii.js';

const ENVIRONMENT = '.cache/presidio-5';

const MODELS = {
  en: 'en_core_web_lg',
  fr: 'fr_core_news_md',
  de: 'de_core_news_lg',
  es: 'es_core_news_md',
};

export type Results = Record<string, { spans: Span[][]; ms: number }>;

/** Presidio with the largest of spaCy's models that conda-forge has for each language. It has no Russian one for this spaCy. PRESIDIO_PYTHON names an interpreter that has it; else micromamba installs one. */
export function runPresidio(sets: Record<string, string[]>): Results {
  const python = process.env['PRESIDIO_PYTHON'] ?? install();
  const script = fileURLToPath(new URL('run_presidio.py', import.meta.url));
  const output = execFileSync(python, [script], {
    input: JSON.stringify({ models: MODELS, sets }),
    maxBuffer: 2 ** 28,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  return JSON.parse(output.toString()) as Results;
}

function install(): string {
  const python = `${ENVIRONMENT}/bin/python`;
  if (existsSync(`${ENVIRONMENT}/installed`)) return python;
  const packages = [
    'python=3.11',
    'click',
    'pip',
    ...Object.values(MODELS).map((name) => `spacy-model-${name}`),
  ];
  execFileSync(
    'micromamba',
    ['create', '--yes', '--quiet', '--prefix', `./${ENVIRONMENT}`, '--channel', 'conda-forge', ...packages],
    { stdio: ['ignore', 2, 2] },
  );
  execFileSync(python, ['-m', 'pip', 'install', '--quiet', 'presidio-analyzer==2.2.366'], {
    stdio: ['ignore', 2, 2],
  });
  writeFileSync(`${ENVIRONMENT}/installed`, '');
  return python;
}
